"""YAML front matter for Markdown posts. Pelican alone would keep the quotes and drop the lists."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pelican.readers import METADATA_PROCESSORS, MarkdownReader
from pelican.utils import pelican_open

from pelican_urlhygiene import internals, sketching
from urlhygiene.build.facade import InvalidYamlError, UserError, front_matter, read_if_present

_LISTS = ("tags", "authors")
_MAY_BE_EMPTY = ("url", "save_as")
"""Together they put a page at the site's root. An empty `save_as` writes no page."""
_WITH_A_HASH = re.compile(r"""^([\w-]+):[ \t]*([^\s"'|>\[{#].*[ \t]#.*)""", re.M)
_HASHTAG = re.compile(r"^(title|tags):[ \t]*(#\S.*)", re.I | re.M)
_LATER_FIELD = re.compile(r"([ \t]*+.+)\n(?:[ \t]*+.+\n)*?([\w-]+):\s")
"""A field after other lines, with no blank one before it."""
_just_read: dict[str, str] = {}
"""The text of each file that was just read, so that `read_typed` need not open it again."""


def install(readers: Any) -> None:
    """Stand in for Pelican's own reader, and for no other plugin's."""
    _just_read.clear()
    for extension, reader in readers.reader_classes.items():
        if reader is MarkdownReader:
            readers.reader_classes[extension] = YamlMarkdownReader


def read_fields(block: str) -> dict[str, Any]:
    fields = front_matter.read_block(block)
    # Pelican reads `Category: Issue #1` whole, and enabling us must not change that URL. So a
    # comment needs a space after its "#", and a title has none.
    for key, value in (*_WITH_A_HASH.findall(block), *_HASHTAG.findall(block)):
        is_title = key.lower() == "title"
        fields[key.lower()] = (value if is_title else re.split(r"\s#(?:\s|$)", value)[0]).strip()
    given = {key: value for key, value in fields.items() if value not in ("", "~", [])}
    empty = {key: "" for key in _MAY_BE_EMPTY if fields.get(key) == ""}
    return given | empty if "save_as" in fields else given


def read_typed(path: str) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """A Markdown file's own fields as typed, and what Pelican drops of them."""
    if not path.endswith(front_matter.MARKDOWN):
        return {}, []
    text = _just_read.pop(path, None) or read_if_present(Path(path))
    try:
        if found := front_matter.read(text, read_fields):
            return found[0], []
    except InvalidYamlError:  # Pelican reads the block as `Key: value` lines, as it always has
        text = front_matter.YAML_BLOCK.split(text)[1]
    fields, rest = front_matter.read_fields(text)
    fields = {key: value for key, value in fields.items() if value and isinstance(value, str)}
    return fields, list(_dropped(rest)) if fields else []


def _dropped(rest: str) -> Iterator[tuple[str, str]]:
    """Report the fields after a line that Pelican takes for the end of the metadata."""
    if lost := _LATER_FIELD.match(rest) or re.match(r"( +- .+)()", rest):
        yield (
            f"Pelican stops reading metadata at {lost[1].strip()!r}, and drops what follows.",
            "Put each list on one line with commas, or write valid YAML between --- lines.",
        )


class YamlMarkdownReader(MarkdownReader):  # type: ignore[misc]
    def read(self, source_path: str) -> Any:
        with pelican_open(source_path) as text:
            _just_read[source_path] = text
            if self.settings.get(sketching.SETTING):
                text = sketching.outline(source_path, text)
        try:
            found = front_matter.read(text, read_fields)
        except UserError:  # reported later; an exception here would only drop the post
            found = None
        if found is None:
            return internals.convert(self, source_path, text)
        fields, body = found
        if isinstance(fields.get("author"), list):
            fields.setdefault("authors", fields.pop("author"))
        flat = {key: lines for key, value in fields.items() if (lines := _lines(key, value))}
        # The blank line keeps a first paragraph such as "Note: ..." from passing for metadata.
        content, metadata = internals.convert(self, source_path, "\n" + body, flat)
        others = {key: value for key, value in fields.items() if key not in METADATA_PROCESSORS}
        return content, {**others, **metadata}


def _lines(key: str, value: object) -> list[str] | None:
    """A value as Pelican's own parser would hand it over. None for what is nested."""
    if isinstance(value, str):
        return [value.strip()]
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return [";".join([*value, ""])] if key in _LISTS else value
    return None
