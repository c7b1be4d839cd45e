"""MkDocs events in, core calls out."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.utils import CountHandler

from mkdocs_urlhygiene import neighbours
from mkdocs_urlhygiene.run import Run
from urlhygiene.errors import UserError
from urlhygiene.history.model import History
from urlhygiene.pipeline.build import Mode
from urlhygiene.pipeline.dry_run import callers
from urlhygiene.reporting.text import describe_all
from urlhygiene.settings.schema import Settings, parse_settings

# Named after whichever package runs us, MkDocs or its fork ProperDocs.
log = logging.getLogger(f"{BasePlugin.__module__}.urlhygiene")
_LEVELS = {"error": logging.ERROR, "warning": logging.WARNING, "info": logging.INFO}


class UrlHygienePlugin(BasePlugin):  # type: ignore[type-arg]
    def __init__(self) -> None:
        self.settings = Settings()
        self.mode = Mode.BUILD
        self.run: Run | None = None
        self._dirty = False
        self._previewed: History | None = None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        try:
            self.settings = parse_settings(options)
        except UserError as error:
            raise ValidationError(f"urlhygiene: {error}") from None
        return [], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # `serve --clean` reports its command as `build`.
        is_preview = command == "serve" or dirty or any(callers("commands.serve"))
        self.mode, self._dirty = Mode.PREVIEW if is_preview else Mode.BUILD, dirty

    # After Material's blog (-50), which places its posts, and after gen-files and static-i18n
    # (-100), which add and replace files.
    @event_priority(-101)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        with self._guard(config):
            if not neighbours.is_inner_build(config):
                self.run = Run(config, self.settings, self.mode, self._previewed)
            if self.run:
                self.run.place(files)

    # Blog posts look excluded until now.
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        with self._guard(config):
            if self.run:
                self.run.collect(files)

    # After static-i18n (-100), which builds the other languages from here, and after all that
    # write files.
    @event_priority(-200)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.run is None or neighbours.is_inner_build(config):
            return
        with self._guard(config):
            inventory = self.run.inventory(dirty=self._dirty)
            build = self.run.build
            report = build.finish(inventory, strict=config.strict, doomed=_has_strict_warnings())
            if self.mode is Mode.SURVEY:
                return
            if self.mode is Mode.PREVIEW:
                self._previewed = build.plan.history  # an open tab follows its page's retitle
            for severity, text in describe_all(report.findings):
                self._log(_LEVELS[severity], text, config)
            log.info("%s", report.summary())
            if report.failure:
                raise PluginError(report.failure)

    @contextmanager
    def _guard(self, config: MkDocsConfig) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            if self.mode is Mode.SURVEY:
                raise
            if self.mode is Mode.BUILD:
                raise PluginError(f"urlhygiene: {error}") from None
            self.run = None
            self._log(logging.ERROR, f"urlhygiene: {error}", config)

    def _log(self, level: int, text: str, config: MkDocsConfig) -> None:
        # Under --strict, a logged warning would end a preview.
        log.log(logging.INFO if config.strict and self.mode is Mode.PREVIEW else level, "%s", text)


def _has_strict_warnings() -> bool:
    """Whether --strict is about to fail the build for something that is not ours."""
    handlers = logging.getLogger(log.name.partition(".")[0]).handlers
    return any(isinstance(handler, CountHandler) and handler.get_counts() for handler in handlers)
