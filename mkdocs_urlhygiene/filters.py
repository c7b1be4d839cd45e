"""Runs the plugins that only take files away on an old source, so that a draft stays unknown."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugins
from mkdocs.structure.files import File, Files

_NAMES = ("exclude", "file-filter")


def options_in(plugins: Mapping[str, Any]) -> dict[str, Any]:
    return {name: plugins[name] for name in _NAMES if name in plugins}


def leave_out(file: File, options: Mapping[str, Any] | None, config: MkDocsConfig) -> bool:
    """Apply the filters with their `options` of the time, or else today's.

    They may raise anything, for an old rule that was a slip or names a file that is gone.
    """
    if options is not None:
        with suppress(Exception):
            return _leave_out(file, (_set_up(e, options[e], config) for e in options), config)
    with suppress(Exception):
        return _leave_out(file, map(config.plugins.get, _NAMES), config)
    return True  # then that source stopped the build


def _leave_out(file: File, plugins: Iterable[Any], config: MkDocsConfig) -> bool:
    kept = (each.on_files(Files([file]), config=config) for each in plugins if each)
    return any(each is not None and not len(each) for each in kept)


def _set_up(name: str, options: Any, config: MkDocsConfig) -> Any:
    plugin = get_plugins()[name].load()()
    for _, error in plugin.load_config(options or {}, config.config_file_path)[0]:
        raise error
    if name == "file-filter":
        plugin.on_startup(command="build", dirty=False)
        plugin.on_config(config)
    return plugin
