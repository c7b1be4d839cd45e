"""Adds our entry to `mkdocs.yml`. An edit counts only if the file then reads as it should."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from urlhygiene.adopting.text_file import CannotEditError, FileEdit, TextFile
from urlhygiene.errors import UserError
from urlhygiene.settings import mkdocs_yaml
from urlhygiene.settings.schema import settles_existing_urls
from urlhygiene.support.text import lines_of

_NAME = "urlhygiene"
_MUST_BE_LAST = "print-site"
"""This plugin warns if any other follows it, which fails a strict build."""
_FLOW_KEEP = "{slugs: {existing: keep}}"
_AS_PAIR = f"{_NAME}:\n  slugs:\n    existing: keep"
_AS_ITEM = f"- {_NAME}:\n    slugs:\n      existing: keep"


def enable(path: Path, *, is_adopted: bool) -> list[FileEdit]:
    before, file = mkdocs_yaml.load(path), TextFile(path)
    plugins = mkdocs_yaml.plugins(before)
    if _NAME in plugins and (is_adopted or settles_existing_urls(plugins[_NAME])):
        return []
    with suppress(UserError, yaml.YAMLError):
        change = _add_entry(file, before)
        if _is_right(change, before):
            return [change]
    entry = _AS_PAIR if isinstance(before.get("plugins"), dict) else _AS_ITEM
    lines = _indented(f"plugins:\n# ... those that you have\n{entry}", 2)
    raise CannotEditError(
        path, "its plugins are inherited, shared or written in an unusual way", lines
    )


def add_setting(path: Path, key: str, value: str) -> list[FileEdit]:
    """Return no edit if our entry is not spelled out in this file."""
    file, line = TextFile(path), f"{key}: {value}"
    with suppress(UserError, yaml.YAMLError):
        plugins = _value(yaml.compose(file.text, yaml.SafeLoader), "plugins")
        entries = plugins.value if isinstance(plugins, yaml.SequenceNode) else [plugins]
        for options in (_value(entry, _NAME) for entry in entries):
            if isinstance(options, yaml.MappingNode):
                change = _add(file, options, line, line)
                return [change] if _is_right(change, mkdocs_yaml.load(path)) else []
    return []


def files_with_redirects(path: Path) -> list[Path]:
    """Find which of a config and the files that it inherits have `redirect_maps` in effect."""

    def old_pages(config: dict[str, Any]) -> set[str]:
        options = mkdocs_yaml.plugins(config).get("redirects")
        maps = options.get("redirect_maps") if isinstance(options, dict) else None
        return set(maps) if isinstance(maps, dict) else set()

    in_effect = old_pages(mkdocs_yaml.load(path))  # a list of plugins replaces an inherited one
    written = {file: old_pages(own) for file, own in mkdocs_yaml.layers(path).items()}
    return [file for file, pages in written.items() if pages and pages <= in_effect]


def _add_entry(file: TextFile, config: dict[str, Any]) -> FileEdit:
    plugins = _value(yaml.compose(file.text, yaml.SafeLoader), "plugins")
    if plugins is None:
        lines = _AS_PAIR if isinstance(config.get("plugins"), dict) else f"- search\n{_AS_ITEM}"
        return file.append(_indented(f"plugins:\n{lines}", 2), after_a_blank=True)
    if isinstance(plugins, yaml.ScalarNode):  # an empty key, which leaves the default
        return _after_line(file, plugins.end_mark.index, f"- search\n{_AS_ITEM}", 2)
    is_list, flow = isinstance(plugins, yaml.SequenceNode), f"{_NAME}: {_FLOW_KEEP}"
    for entry in plugins.value if is_list else [plugins]:
        if entry.value == _NAME:
            return file.insert(entry.start_mark.index, f"{{{flow}}}", entry.end_mark.index)
        if options := _value(entry, _NAME):
            if isinstance(options, yaml.ScalarNode):
                start, end = options.start_mark.index, options.end_mark.index
                return file.insert(start, f" {_FLOW_KEEP}", end)
            return _add(file, options, "slugs.existing: keep", "slugs.existing: keep")
    add = _add_first if _MUST_BE_LAST in mkdocs_yaml.plugins(config) else _add
    if is_list:
        return add(file, plugins, _AS_ITEM, f"{{{flow}}}")
    return add(file, plugins, _AS_PAIR, flow)


def _value(mapping: yaml.Node | None, key: str) -> yaml.Node | None:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _add(file: TextFile, node: Any, block: str, flow: str) -> FileEdit:
    """Add to a list or a mapping: `flow` if it is written in brackets, and `block` if not."""
    if not node.flow_style:
        return _after_line(file, _end(node), block, _depth(file, node))
    if node.value:
        return file.insert(_end(_last(node)), f", {flow}")
    return file.insert(node.end_mark.index - 1, flow)


def _add_first(file: TextFile, node: Any, block: str, flow: str) -> FileEdit:
    if node.flow_style:
        return file.insert(node.start_mark.index + 1, f"{flow}, ")
    return _after_line(file, node.start_mark.index, block, _depth(file, node))


def _depth(file: TextFile, node: Any) -> int:
    """Measure how far the entries of a block are indented."""
    first = node.value[0][0] if isinstance(node, yaml.MappingNode) else node.value[0]
    line = file.text[: first.start_mark.index].rpartition("\n")[2]
    return len(line) - len(line.lstrip(" "))


def _last(node: Any) -> Any:
    return node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]


def _end(node: Any) -> int:
    """Find where a node's last value ends. A block's own end lies past any comments after it."""
    is_block = isinstance(node, yaml.CollectionNode) and not node.flow_style
    return _end(_last(node)) if is_block else int(node.end_mark.index)


def _after_line(file: TextFile, at: int, block: str, depth: int) -> FileEdit:
    at = len(file.text[:at].rstrip())
    rest = file.text[at:].partition("\n")[0].removesuffix("\r")
    return file.insert(at + len(rest), _indented(f"\n{block}", depth))


def _indented(lines: str, depth: int) -> str:
    """Indent every line but the first."""
    return lines.replace("\n", "\n" + " " * depth)


def _is_right(change: FileEdit, before: dict[str, Any]) -> bool:
    """Whether the edited config keeps existing URLs, and differs only in our entry."""

    def read(path: Path) -> str:
        return lines_of(change.data if path == change.path else path.read_bytes())

    def others(config: dict[str, Any]) -> list[tuple[str, Any]]:
        if config.get("plugins") is None:
            return [("search", None)]  # MkDocs' default
        return [entry for entry in mkdocs_yaml.plugin_entries(config) if entry[0] != _NAME]

    after = mkdocs_yaml.load(change.path, read)
    is_the_rest_kept = {**after, "plugins": others(after)} == {**before, "plugins": others(before)}
    return is_the_rest_kept and settles_existing_urls(mkdocs_yaml.plugins(after).get(_NAME))
