"""Reads `mkdocs.yml` as MkDocs does, with `!ENV` and `INHERIT`, but runs none of its code."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import mergedeep
import yaml
from yaml_env_tag import construct_env_tag

from urlhygiene.errors import UserError, located
from urlhygiene.site import front_matter
from urlhygiene.support import files
from urlhygiene.support.text import unicode_lines_of


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Reads other tags, such as `!!python/name:`, as nothing."""


class _LiteralLoader(_Loader):
    """Reads `!ENV` as if no variable were set."""


def _default_of(loader: Any, node: yaml.Node) -> Any:
    has_default = isinstance(node, yaml.SequenceNode) and len(node.value) > 1
    return loader.construct_object(node.value[-1]) if has_default else None


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda *_: None)
_LiteralLoader.add_constructor("!ENV", _default_of)


def from_disk(path: Path) -> str:
    return unicode_lines_of(files.read_bytes(path), path)


def load(
    path: Path, read: Callable[[Path], str] = from_disk, *, is_literal: bool = False
) -> dict[str, Any]:
    """Read a config, on top of what it inherits. `is_literal` ignores the environment."""
    found = layers(path, read, _LiteralLoader if is_literal else _Loader)
    merged: dict[str, Any] = mergedeep.merge(*reversed(found.values()))
    return merged


def layers(
    path: Path,
    read: Callable[[Path], str] = from_disk,
    loader: type[_Loader] = _Loader,
    heirs: tuple[Path, ...] = (),
) -> dict[Path, dict[str, Any]]:
    """Read a config and then each file that it inherits, unmerged. `heirs` inherit from it."""
    data = _parse(read(path), loader)
    if (name := data.pop("INHERIT", None)) is None:
        return {path: data}
    parent = Path(os.path.normpath(path.parent / str(name)))
    with located(f"INHERIT: {name}"):
        if parent in (path, *heirs):
            raise UserError("inherits from itself. Remove one INHERIT.")
        return {path: data} | layers(parent, read, loader, (path, *heirs))


def blogs(config: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return the options that are written for each of Material's blogs."""
    found = (e for name, e in plugin_entries(config) if name in ("blog", "material/blog"))
    return [options if isinstance(options, dict) else {} for options in found]


def plugin_entries(config: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """The name and the options of each listed plugin. One may be listed several times."""
    listed = config.get("plugins") or []
    for entry in listed if isinstance(listed, list) else [listed]:
        yield from entry.items() if isinstance(entry, dict) else [(str(entry), None)]


def plugins(config: Mapping[str, Any]) -> dict[str, Any]:
    """The options of each listed plugin, without MkDocs' own key `enabled`."""
    return {
        name: {key: value for key, value in options.items() if key != "enabled"}
        if isinstance(options, dict)
        else options
        for name, options in plugin_entries(config)
    }


def _parse(text: str, loader: type[_Loader]) -> dict[str, Any]:
    front_matter.load_yaml(text, first_line=1)  # for its limits and its messages
    try:
        data = yaml.load(text, loader) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise UserError(f"is not valid YAML ({error}).") from None
    if not isinstance(data, dict):
        raise UserError("is not a mapping of keys to values.")
    return data
