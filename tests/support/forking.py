"""Runs `python -m` commands in forks of a warm process, which spares each one its imports."""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict, deque
from functools import cache
from pathlib import Path

# Python, the C library and Rich read these before any fork could set them.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "TERM", "COLUMNS", "NO_COLOR", "FORCE_COLOR")
_idle = defaultdict(deque)


def can_set(variables):
    return not any(name.startswith(_READ_AT_START) for name in variables)


@cache
def _template_folder():
    return tempfile.TemporaryDirectory()


def _start(generator, env):
    script = Path(__file__).with_name("warm_python.py")
    command = [sys.executable, "-B", "-P", script, generator, _template_folder().name]
    return subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def run_module(generator, module, arguments, *, cwd, env, start_env, timeout):
    """The exit status, standard output and standard error of `python -m module`.

    Forks share their parent's hash seed. Two parents take turns, so that output which depends on
    the order of a set still differs from one build to the next.
    """
    idle = _idle[generator]
    parent = idle.popleft() if len(idle) > 1 else _start(generator, start_env)
    with tempfile.NamedTemporaryFile() as stdout, tempfile.NamedTemporaryFile() as stderr:
        request = {
            "module": module,
            "arguments": list(map(str, arguments)),
            "cwd": str(cwd.resolve()),
            "env": env,
            "streams": [os.devnull, stdout.name, stderr.name],
            "timeout": timeout,
        }
        print(json.dumps(request), file=parent.stdin, flush=True)
        status = parent.stdout.readline()
        assert status, "the warm process has died: see the captured stderr"
        idle.append(parent)
        return int(status), *(Path(f.name).read_text(errors="replace") for f in (stdout, stderr))


def stop():
    for idle in _idle.values():
        while idle:
            idle.pop().communicate()
    _template_folder().cleanup()
