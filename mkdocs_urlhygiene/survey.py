"""Runs MkDocs for the command line."""

import logging
import posixpath
from functools import partial
from importlib import import_module
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException, PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, set_exclusions
from mkdocs.utils import markdown_extensions

from mkdocs_urlhygiene import neighbours
from mkdocs_urlhygiene.blog import blog_plugins
from mkdocs_urlhygiene.plugin import UrlHygienePlugin, log
from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.pipeline.build import Mode
from urlhygiene.pipeline.dry_run import Surveyed
from urlhygiene.support.files import Folder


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


def survey(config: Path, scratch: Path, *, render: bool) -> Surveyed:
    for name in {log.name.partition(".")[0], "mkdocs"}:
        logging.getLogger(name).setLevel(logging.ERROR)
    try:
        loaded = load_config(str(config), site_dir=str(scratch / "site"), strict=False)
        plugin = _our_plugin(loaded)
        loaded.plugins.on_startup(command="build", dirty=False)
        plugin.mode = Mode.SURVEY
        try:
            build(loaded) if render else _plan(loaded, plugin)
        finally:
            loaded.plugins.on_shutdown()
    except MkDocsException as error:
        raise UserError(f"{config.name}: MkDocs cannot build the site. {error.message}") from None
    assert plugin.run is not None
    locate = partial(_locate, loaded, plugin.run.build.site.content, Folder(scratch / "old"))
    return Surveyed(plugin.run.build, locate, tuple(markdown_extensions), prefers_yaml=True)


def _our_plugin(config: MkDocsConfig) -> UrlHygienePlugin:
    if "urlhygiene" not in config.plugins:
        config.plugins["urlhygiene"] = UrlHygienePlugin()
    plugin = config.plugins["urlhygiene"]
    assert isinstance(plugin, UrlHygienePlugin)
    return plugin


def _plan(config: MkDocsConfig, plugin: UrlHygienePlugin) -> None:
    config.plugins["urlhygiene/stop"] = _StopBeforeRendering(plugin)
    _build_until_stopped(config)
    if i18n := neighbours.i18n_plugin(config):
        i18n.building = True
        for language in [each for each in i18n.build_languages if each != i18n.current_language]:
            i18n.current_language = language
            _build_until_stopped(config)
    assert plugin.run is not None
    plugin.run.build.settle(plugin.run.inventory())


def _build_until_stopped(config: MkDocsConfig) -> None:
    try:
        build(config)
    except _EnoughError:
        return


def _locate(config: MkDocsConfig, content: str, old: Folder, name: str, text: str) -> str | None:
    file = File(posixpath.relpath(name, content), str(old.path), "", config.use_directory_urls)
    set_exclusions([file], config)
    if file.inclusion.is_excluded():
        return None
    for blog in blog_plugins(config):
        posts = posixpath.normpath(blog.config.post_dir.format(blog=blog.config.blog_dir))
        if hasattr(blog, "blog") and file.src_uri.startswith(f"{posts}/"):
            old.write(file.src_uri, text.encode())
            try:
                if blog._is_excluded(blog._resolve_post(file, config)):
                    return None
            except (PluginError, TypeError, AttributeError):  # that version could not be built
                return None
    if i18n := neighbours.i18n_plugin(config):
        create = import_module(f"mkdocs_static_i18n.{i18n.config.docs_structure}").create_i18n_file
        languages = (i18n.default_language, i18n.all_languages, config)
        file = create(file, create(file, i18n.default_language, *languages).locale, *languages)
    return urls.from_file(file.dest_uri)
