"""Every use of what MkDocs and its plugins keep private. Look here first after an upgrade."""

import logging
import traceback
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File
from mkdocs.utils import CountHandler

RUNNER = BasePlugin.__module__.partition(".")[0]
"""The package that runs us: MkDocs, or its fork ProperDocs."""


def is_serving() -> bool:
    """Only the call stack tells, as `serve --clean` reports its command as `build`."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None))
    return any(module.endswith(".commands.serve") for module in modules)


def has_strict_warnings() -> bool:
    """Whether --strict is about to fail the build for something that is not ours."""
    handlers = logging.getLogger(RUNNER).handlers
    return any(isinstance(handler, CountHandler) and handler.get_counts() for handler in handlers)


def refresh_url(file: File, config: MkDocsConfig) -> None:
    """Have a file work out its URLs again, after its destination has changed."""
    vars(file).pop("url", None)
    if file.page:  # blog posts have their page already
        file.page._set_canonical_url(config.site_url)


def blog_plugins(config: MkDocsConfig) -> list[Any]:
    """Material's blogs, known by their shape so that Material need not be installed."""
    return [plugin for plugin in config.plugins.values() if hasattr(plugin, "_resolve_post")]


def resolve_post(blog: Any, file: File, config: MkDocsConfig) -> Any:
    """Have a blog read a file as a post, and give the file its URL. None if it is not published."""
    post = blog._resolve_post(file, config)
    return None if blog._is_excluded(post) else post
