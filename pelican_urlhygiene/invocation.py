"""How Pelican was started. Its settings do not say, so we ask the call stack."""

import logging
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from urlhygiene.pipeline.dry_run import callers


def _running(function: str) -> int:
    return sum(frame.f_code.co_name == function for frame in callers("pelican"))


def is_watching() -> bool:
    return _running("autoreload") > 0


def is_subsite() -> bool:
    """Whether this run is one that i18n_subsites started inside another."""
    return _running("run") > 1


def _arguments() -> Namespace:
    found = (frame.f_locals.get("args") for frame in callers("pelican"))
    return next((args for args in found if isinstance(args, Namespace)), Namespace())


def warnings_are_fatal() -> bool:
    return getattr(_arguments(), "fatal", "") == "warnings"


def is_quiet() -> bool:
    return getattr(_arguments(), "verbosity", None) == logging.CRITICAL


def site_root(settings: dict[str, Any]) -> Path:
    """The folder of the config file."""
    if named := getattr(_arguments(), "settings", None):
        return Path(named).absolute().parent
    content = Path(settings["PATH"]).absolute()
    holders = (
        folder for folder in (content, *content.parents) if (folder / "pelicanconf.py").exists()
    )
    return next(holders, Path.cwd())


def say(text: str) -> None:
    """Print past Pelican's logger and spinner, which would break lines in the middle of URLs."""
    stream = getattr(sys.stderr, "rich_proxied_file", sys.stderr)
    print(text if stream is sys.stderr else f"\r\x1b[K{text}", file=stream, flush=True)
