"""A Python that imports what a generator needs once, and forks for each command.

`support.forking` runs this as a script, given the generator's name and a folder for compiled
templates. Each line of standard input describes a `python -m` command, and is answered with the
exit status. This process never builds anything, so each child starts with untouched signals,
loggers and caches.
"""

import atexit
import gc
import importlib
import json
import os
import pickle
import pkgutil
import re
import runpy
import signal
import sys
import traceback
from functools import partialmethod
from pathlib import Path

import jinja2
import markdown

FOR_ANY = "urlhygiene.* encodings.idna w3lib.encoding filelock urllib3 importlib.resources.readers"
# Importing Pelican changes the class of every logger, so the generators cannot share a process.
PRELOADED = {
    "mkdocs": """
        mkdocs_urlhygiene.* mkdocs.__main__ mkdocs.commands.build mkdocs.contrib.search
        material.plugins.search.plugin colorama
        """,
    "pelican": "pelican_urlhygiene.* pelican rich.status rich._emoji_codes",
    "none": "",
}


def preload(name):
    """Import a module, or for `package.*` all that is in the package."""
    module = importlib.import_module(name.removesuffix(".*"))
    if name.endswith(".*"):
        for found in pkgutil.walk_packages(module.__path__, f"{module.__name__}."):
            if not found.name.endswith("__main__"):
                importlib.import_module(found.name)
    elif name.endswith("__main__"):
        del sys.modules[name]  # runpy wants to be the first to load it


class CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Jinja's cache checks a template's source. This one also checks the options it compiles by."""

    def get_bucket(self, environment, name, filename, source):
        options = (
            environment.trim_blocks,
            environment.lstrip_blocks,
            environment.autoescape,
            sorted(environment.extensions),
        )
        return super().get_bucket(environment, f"{name} {options}", filename, source)


def cache_templates(folder):
    """Compiling the theme is half of a small build, and neither generator keeps the result."""
    jinja2.Environment.__init__ = partialmethod(
        jinja2.Environment.__init__, bytecode_cache=CompiledTemplates(folder)
    )


class SharedPatterns:
    """Compiles in this process the regular expressions that its children have had to."""

    def __init__(self, file):
        self._file = file
        re._MAXCACHE = 10_000
        self._known = set(re._cache)

    def report(self):
        if new := [key[1:] for key in re._cache.keys() - self._known]:
            self._file.write_bytes(pickle.dumps(new))

    def compile(self):
        if self._file.exists():
            for pattern, flags in pickle.loads(self._file.read_bytes()):
                re.compile(pattern, flags)
            self._known = set(re._cache)
            self._file.unlink()


def warm_up(generator):
    for name in (*FOR_ANY.split(), *PRELOADED[generator].split()):
        preload(name)
    # These compile their regular expressions on first use.
    markdown.markdown("Text.", extensions=["codehilite", "extra", "meta", "toc"])
    jinja2.Template("", trim_blocks=generator == "pelican")


def run_module(module, arguments, cwd, env, streams, timeout):
    """Do in this process what `python -m` would, and give the exit status."""
    signal.alarm(timeout)
    for number, path in enumerate(streams):
        with Path(path).open("r+b") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    sys.path.insert(0, cwd)
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


def main(generator, template_folder):
    warm_up(generator)
    cache_templates(template_folder)
    gc.disable()  # a child's collections would copy every page of memory
    patterns = SharedPatterns(Path(template_folder, f"{os.getpid()}.patterns"))
    for line in sys.stdin:
        if (child := os.fork()) == 0:
            status = 1
            try:
                status = run_module(**json.loads(line))
                patterns.report()
            finally:
                os._exit(status)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        patterns.compile()
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
