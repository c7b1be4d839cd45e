import compileall
import os

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

pytest.register_assert_rewrite("support")

from support import forking  # noqa: E402
from support.browser import chromium  # noqa: E402
from support.built_sites import Rendered  # noqa: E402
from support.deploys import static_host  # noqa: E402
from support.sections import TOC  # noqa: E402
from support.sites import Folder, MkDocs, Pelican  # noqa: E402
from support.tools import REPOSITORY, work_in_memory  # noqa: E402

LONGEST = ("teamwork", "default_ci", "local_work", "history_properties", "identity")
FOLDERS = ["install", "hosts", "compatibility", "builds", "unit"]

work_in_memory()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whatever source is loaded, which differs from one worker
# and one commit to the next. It has no setting for that.
providers._get_local_constants = lambda: providers._local_constants


def pytest_sessionstart():
    """Many processes import the packages, and Python may be set to cache no bytecode."""
    for package in REPOSITORY.glob("*urlhygiene"):
        compileall.compile_dir(package, quiet=1)


def pytest_xdist_auto_num_workers():
    """One more than there are cores, as tests wait for servers and for the disk."""
    return os.cpu_count() + 1


def pytest_collection_modifyitems(items):
    """Start with the longest files and end with the shortest, so that no worker waits."""

    def rank(item):
        is_long = item.path.stem.removeprefix("test_") in LONGEST
        return -1 if is_long else FOLDERS.index(item.path.parent.name)

    items.sort(key=rank)


def pytest_sessionfinish():
    forking.stop()


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture
def mkdocs(tmp_path):
    return MkDocs(tmp_path / "project")


@pytest.fixture
def pelican(tmp_path):
    return Pelican(tmp_path / "project")


@pytest.fixture
def host(tmp_path):
    with static_host(tmp_path / "www") as found:
        yield found


@pytest.fixture
def docs(mkdocs, host):
    """A site with no settings, whose address is that host's."""
    mkdocs.configure(url=host.url)
    return mkdocs


@pytest.fixture
def rendered(tmp_path):
    return Rendered(tmp_path / "project")


@pytest.fixture(params=["mkdocs", "pelican", "rendered"])
def any_site(request):
    """One for each plugin and one for `apply`, with ids on headings and with `files/` copied."""
    site = request.getfixturevalue(request.param)
    if request.param == "pelican":
        site.configure(**TOC["pelican"], STATIC_PATHS=["files"], DELETE_OUTPUT_DIRECTORY=True)
    return site


@pytest.fixture(params=["mkdocs", "pelican"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
