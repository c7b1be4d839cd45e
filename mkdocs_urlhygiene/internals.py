"""Every use of what MkDocs and its plugins keep private. Look here first after an upgrade."""

import logging
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File
from mkdocs.utils import CountHandler

RUNNER = BasePlugin.__module__.partition(".")[0]
"""The package that runs us: MkDocs, or its fork ProperDocs."""


def is_serving() -> bool:
    """Whether `serve` is running. `serve --clean` reports itself as `build`, so ask the stack."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None))
    return any(module.endswith(".commands.serve") for module in modules)


def mike_arguments() -> dict[str, Any]:
    """Return mike's command line, when mike itself loads the config before it starts a build."""
    frames = (frame for frame, _ in traceback.walk_stack(None))
    found = (e.f_locals.get("args") for e in frames if e.f_globals.get("__name__") == "mike.driver")
    return getattr(next(found, None), "__dict__", {})


def has_strict_warnings() -> bool:
    """Whether --strict is about to fail the build for something that is not ours."""
    handlers = logging.getLogger(RUNNER).handlers
    return any(isinstance(handler, CountHandler) and handler.get_counts() for handler in handlers)


def refresh_url(file: File, config: MkDocsConfig) -> None:
    """Have a file work out its URLs again, after its destination has changed."""
    vars(file).pop("url", None)
    if file.page:  # blog posts have their page already
        file.page._set_canonical_url(config.site_url)


def keep_search_exclusions(config: MkDocsConfig, native_urls: Mapping[str, str]) -> None:
    """Have mkdocs-exclude-search try each page by the URL that it would have without us, too.

    Its rules name sources, but it compares them with URLs, so a slug would take a page out of them.
    """

    def by_both(
        test: Callable[..., bool],
        join: Callable[..., bool],
        rec_file_name: str,
        *rest: Any,
        **more: Any,
    ) -> bool:
        names = rec_file_name, native_urls.get(rec_file_name, rec_file_name)
        return join(test(name, *rest, **more) for name in names)

    plugin = config.plugins.get("exclude-search")
    tests = {"is_excluded_record": any, "is_ignored_record": any, "is_unreferenced_record": all}
    for name, join in tests.items():
        if test := getattr(type(plugin), name, None):
            setattr(plugin, name, partial(by_both, test, join))


def active_blogs(config: MkDocsConfig) -> list[Any]:
    """Find Material's enabled blogs by their shape, so that Material need not be installed."""
    plugins = config.plugins.values()
    return [each for each in plugins if hasattr(each, "_resolve_post") and hasattr(each, "blog")]


def resolve_post(blog: Any, file: File, config: MkDocsConfig) -> Any:
    """Have a blog read a file as a post, and give the file its URL. None if it is not published."""
    post = blog._resolve_post(file, config)
    return None if blog._is_excluded(post) else post
