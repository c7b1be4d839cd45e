import os
import shutil
import tempfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
NODE_FOLDER = REPOSITORY / "tests/node"
_RAM_DISK = "/dev/shm"


def work_in_memory():
    """Put temporary folders on Linux's RAM disk, unless TMPDIR names another place.

    Git and the generators write many small files. A container's RAM disk is often tiny, and may
    not run the programs that some tests install there.
    """
    if "TMPDIR" not in os.environ and os.access(_RAM_DISK, os.W_OK):
        is_roomy = shutil.disk_usage(_RAM_DISK).free > 4 * 2**30
        if is_roomy and not os.statvfs(_RAM_DISK).f_flag & os.ST_NOEXEC:
            os.environ["TMPDIR"] = tempfile.tempdir = _RAM_DISK


def missing(what):
    """Under CI a missing tool is a failure, so that no test is ever passed over there."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")


def program(name):
    folders = [os.environ["PATH"], "/usr/sbin", str(REPOSITORY / ".venv-tools/bin")]
    return shutil.which(name, path=os.pathsep.join(folders)) or missing(name)


def beside_other_generators(name):
    """A program of the environment that has Zensical and Sphinx, and neither MkDocs nor Pelican."""
    path = REPOSITORY / ".venv-others/bin" / name
    return path if path.exists() else missing(f".venv-others/bin/{name}")


def node():
    if not (NODE_FOLDER / "node_modules").is_dir():
        missing("tests/node/node_modules")
    return program("node")
