"""Runs MkDocs for the command line."""

import logging
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from mkdocs import config as mkdocs_config
from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files

from mkdocs_urlhygiene import internals, neighbours
from mkdocs_urlhygiene.plugin import UrlHygienePlugin
from urlhygiene.build.facade import DryRun, Mode, Needs, UserError, load_config, mkdocs_yaml


class _EnoughError(BaseException):
    """Ends a build once its pages are known. Not an Exception, which plugins would hear of."""


class _StopBeforeRendering(BasePlugin):  # type: ignore[type-arg]
    def __init__(self, plugin: UrlHygienePlugin) -> None:
        self._plugin = plugin

    # After the blog (-50), which includes its posts here.
    @event_priority(-200)
    def on_nav(self, nav: object, /, *, config: MkDocsConfig, files: Files) -> None:
        assert self._plugin.run is not None
        self._plugin.run.collect(files)
        raise _EnoughError


class _LeaveOut(BasePlugin):  # type: ignore[type-arg]
    def __init__(self, paths: Collection[Path], output: Path) -> None:
        """`output` is the usual one, which under mkdocs-same-dir lies among the sources."""
        self._paths, self._output = paths, output

    # Before the blog (-50) and the tags plugin, which list pages.
    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        for file in list(files.documentation_pages()) if self._paths else ():
            if file.abs_src_path and Path(file.abs_src_path).resolve() in self._paths:
                files.remove(file)
        for file in list(files) if self._output.is_relative_to(config.docs_dir) else ():
            if Path(file.abs_src_path or "").is_relative_to(self._output):
                files.remove(file)


def dry_run(config: Path, scratch: Path, needs: Needs) -> DryRun:
    for name in {internals.RUNNER, "mkdocs"}:
        logging.getLogger(name).setLevel(logging.ERROR)
    try:
        loaded = mkdocs_config.load_config(
            str(config), site_dir=str(scratch / "site"), strict=False
        )
        plugin = _our_plugin(loaded, config)
        loaded.plugins.on_startup(command="build", dirty=False)
        plugin.mode, plugin.session.needs = Mode.DRY_RUN, needs
        written = mkdocs_yaml.load(config)
        output = Path(loaded.config_file_path).parent / str(written.get("site_dir") or "site")
        loaded.plugins["urlhygiene/leave-out"] = _LeaveOut(needs.left_out, output)
        try:
            if needs.render:
                build(loaded)
            else:
                _collect(loaded, plugin)
        finally:
            loaded.plugins.on_shutdown()
    except MkDocsException as error:
        raise UserError(f"{config.name}: MkDocs cannot build the site. {error.message}") from None
    run, outcome = plugin.run, plugin.session.outcome
    assert run is not None
    plan = outcome.plan if outcome else run.build.plan(run.inventory())
    return DryRun(run.build.job, plan, outcome, written.get("strict") is True)


def _our_plugin(config: MkDocsConfig, path: Path) -> UrlHygienePlugin:
    if "urlhygiene" not in config.plugins:  # not listed, or not enabled in this environment
        added = config.plugins["urlhygiene"] = UrlHygienePlugin()
        added.settings = load_config(path).settings
    plugin = config.plugins["urlhygiene"]
    assert isinstance(plugin, UrlHygienePlugin)
    return plugin


def _collect(config: MkDocsConfig, plugin: UrlHygienePlugin) -> None:
    """Build each language only until its pages are known."""
    config.plugins["urlhygiene/stop"] = _StopBeforeRendering(plugin)
    with suppress(_EnoughError):
        build(config)
    if i18n := neighbours.i18n_plugin(config):
        i18n.building = True
        for language in [each for each in i18n.build_languages if each != i18n.current_language]:
            i18n.current_language = language
            with suppress(_EnoughError):
                build(config)
