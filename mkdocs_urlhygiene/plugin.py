"""MkDocs events in, core calls out."""

import logging
from collections.abc import Sequence
from typing import Any, NoReturn

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files

from mkdocs_urlhygiene import internals, mike, neighbours
from mkdocs_urlhygiene.run import Run
from mkdocs_urlhygiene.sources import SourceFolders
from urlhygiene.build.facade import (
    Mode,
    Session,
    Settings,
    Severity,
    Strictness,
    UserError,
    parse_settings,
)

log = logging.getLogger(f"{internals.RUNNER}.plugins.urlhygiene")
_LEVELS = {"error": logging.ERROR, "warning": logging.WARNING, "info": logging.INFO}


class _Log:
    """MkDocs' log as the core's console."""

    is_gentle = False
    """Under --strict, a logged warning would end a preview."""

    def show(self, messages: Sequence[tuple[Severity, str]], *, is_urgent: bool) -> None:
        for severity, text in messages:
            log.log(logging.INFO if self.is_gentle else _LEVELS[severity], "%s", text)

    def fail(self, message: str) -> NoReturn:
        raise PluginError(message) from None


class UrlHygienePlugin(BasePlugin):  # type: ignore[type-arg]
    def __init__(self) -> None:
        self.settings = Settings()
        self.mode = Mode.BUILD
        self.run: Run | None = None
        self._log = _Log()
        self.session = Session(self._log)
        self._dirty = self._is_pushed = False
        self._written_docs_dir: str | None = None

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        try:
            self.settings = parse_settings(options)
        except UserError as error:
            raise ValidationError(f"urlhygiene: {error}") from None
        return [], []

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.mode = Mode.PREVIEW if command == "serve" or internals.is_serving() else Mode.BUILD
        self._dirty, self._is_pushed = dirty, command == "gh-deploy"

    # Before mkdocs-monorepo-plugin and its like (0), which point it at a temporary copy.
    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        if arguments := internals.mike_arguments():
            mike.pass_on(arguments, config)
        if not neighbours.is_inner_build(config):
            self._written_docs_dir = config.docs_dir

    # After Material's blog (-50), which places its posts, and after gen-files and static-i18n
    # (-100), which add and replace files.
    @event_priority(-101)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        with self.session.guard():
            if not neighbours.is_inner_build(config):
                branch = mike.pages_branch(config, is_gh_deploy=self._is_pushed)
                self.session.start(self.mode, is_dirty=self._dirty, is_pushed=bool(branch))
                self._log.is_gentle = config.strict and self.session.mode is Mode.PREVIEW
                folders = SourceFolders.of(config, self._written_docs_dir)
                self.run = Run(self.session, config, self.settings, folders, branch)
            if self.run and self.session.is_running:
                self.run.place(files)

    # Blog posts look excluded until now.
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        with self.session.guard():
            if self.run and self.session.is_running:
                self.run.collect(files)

    # After static-i18n (-100), which builds the other languages from here, and after all that
    # write files.
    @event_priority(-200)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.run and self.session.is_running and not neighbours.is_inner_build(config):
            strictness = Strictness(config.strict, internals.has_strict_warnings())
            with self.session.guard():
                self.session.finish(self.run.build, self.run.inventory(self._dirty), strictness)
