"""Every use of what Pelican keeps private. Look here first after an upgrade.

Its settings do not say how it was started, so we ask the call stack.
"""

import logging
import sys
import traceback
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from pelican.plugins._utils import get_namespace_plugins


def _frames() -> Iterator[FrameType]:
    """The running functions of Pelican's main module."""
    stack = (frame for frame, _ in traceback.walk_stack(None))
    return (frame for frame in stack if frame.f_globals.get("__name__") == "pelican")


def _running(function: str) -> int:
    return sum(frame.f_code.co_name == function for frame in _frames())


def is_watching() -> bool:
    """Whether each save builds, as under `pelican -r` or the quickstart's `invoke livereload`."""
    functions = (frame.f_code.co_name for frame, _ in traceback.walk_stack(None))
    return _running("autoreload") > 0 or "livereload" in functions


def is_subsite() -> bool:
    """Whether this run is one that i18n_subsites started inside another."""
    return _running("run") > 1


def settings_being_loaded() -> dict[str, Any]:
    """Find the settings of the site whose plugins are being registered."""
    loading = (frame for frame in _frames() if frame.f_code.co_name == "init_plugins")
    settings: dict[str, Any] = next((frame.f_locals["self"].settings for frame in loading), {})
    return settings


def _arguments() -> Namespace:
    found = (frame.f_locals.get("args") for frame in _frames())
    return next((args for args in found if isinstance(args, Namespace)), Namespace())


def warnings_are_fatal() -> bool:
    return getattr(_arguments(), "fatal", "") == "warnings"


def is_quiet() -> bool:
    return getattr(_arguments(), "verbosity", None) == logging.CRITICAL


def config_file(settings: dict[str, Any]) -> Path:
    if named := getattr(_arguments(), "settings", None):
        return Path(named).absolute()
    content = Path(settings["PATH"]).absolute()
    holders = (
        folder for folder in (content, *content.parents) if (folder / "pelicanconf.py").exists()
    )
    return next(holders, Path.cwd()) / "pelicanconf.py"


def installed_plugins() -> list[str]:
    """What Pelican loads when `PLUGINS` is not set."""
    return list(get_namespace_plugins())


def detach_from_cache(generator: Any) -> None:
    """Cache contents as they were read. A slug of ours would later pass for the author's."""
    if generator.settings["CONTENT_CACHING_LAYER"] != "generator":
        return
    if hasattr(generator, "articles"):  # the pages' cache has been saved by now
        generator.save_cache()
        generator._cache_data_policy = False
    for content in generator.context["generated_content"].values():
        if content is not None:  # a cached one brings the settings and neighbours of its day
            content.settings, content._context = generator.settings, generator.context


def convert(
    reader: Any, path: str, body: str, fields: dict[str, list[str]] | None = None
) -> tuple[str, dict[str, Any]]:
    """Have a `MarkdownReader` render a text, with its own fields or with some that we read."""
    from markdown import Markdown  # Pelican works without it, for reST

    reader._source_path = path
    reader._md = Markdown(**reader.settings["MARKDOWN"])
    content = reader._md.convert(body)
    fields = getattr(reader._md, "Meta", None) if fields is None else fields
    return content, {} if fields is None else reader._parse_metadata(fields)


def say(text: str) -> None:
    """Print past Pelican's logger and spinner, which would break lines in the middle of URLs."""
    stream = getattr(sys.stderr, "rich_proxied_file", sys.stderr)
    print(text if stream is sys.stderr else f"\r\x1b[K{text}", file=stream, flush=True)
