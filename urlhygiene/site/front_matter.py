"""The front matter that we act on, read with every scalar as it was typed."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler
from msgspec import Struct

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.site import headings
from urlhygiene.support.values import replace

MAX_CHARACTERS = 2**20
MAX_VALUES = 100_000
MAX_DEPTH = 100
MAX_TITLE = 10_000
MARKDOWN = (".md", ".markdown", ".mkd", ".mdown", ".mkdn")

# MkDocs' idea of a block, which is stricter than python-frontmatter's and allows `...`.
YAML_BLOCK = re.compile(r"\A---[ \t]*\r?\n(?P<yaml>(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)")
_FIELD = re.compile(r" {0,3}(?P<key>[A-Za-z0-9_-]+):\s*(?P<value>.*)")
_CONTINUATION = re.compile(r"(?: {4}|\t)\s*(?P<value>\S.*)")
_RELATIVE_URL = re.compile(r"\.\.?/.*|\S+(?:/|\.html?|\.php|\.md)|[a-z0-9_.-]+(?:/[a-z0-9_.-]+)+")
_TRUE = ("true", "yes", "on", "1")


class _Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """Reads each value as text, and runs no code. Only a bare `null` is no value."""

    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        return "" if node.value == "null" and not node.style else str(node.value)


class InvalidYamlError(UserError):
    """YAML with a syntax error, as opposed to YAML that we refuse to load."""


class FrontMatter(Struct, frozen=True):
    title: str = ""
    slug: str = ""
    is_slug_derived: bool = False
    """The generator's reader made that slug from the title."""
    id: str = ""
    language: str = ""
    aliases: tuple[str, ...] = ()
    canonical: str = ""
    noindex: bool = False
    has_password: bool = False
    modified: str = ""
    """An ISO 8601 date, or date and time."""
    ignored_rules: tuple[str, ...] = ()
    unreadable: bool = False
    """Whether the page has front matter that the generator ignores."""
    stray_aliases: tuple[str, ...] = ()
    """Aliases that look like relative URLs, which generators read in different ways."""
    faults: tuple[tuple[str, str], ...] = ()
    """What is wrong with it, and the fix, for the `front-matter` rule."""


def load_yaml(text: str, first_line: int = 2) -> Any:
    """YAML as strings, lists and dicts, so that `404`, `1.10` and `No` stay as they are."""
    if len(text) > MAX_CHARACTERS:
        raise UserError("the YAML is larger than the limit of 1 MB. Move data to another file.")
    try:
        _check_limits(text)
        return YAMLHandler().load(text, Loader=_Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" in line {mark.line + first_line}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InvalidYamlError(f"is not valid YAML{where} ({problem})") from None


def _check_limits(text: str) -> None:
    """Count values as if every alias were expanded, without expanding any."""
    total = 0
    sizes: dict[str | None, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.NodeEvent):
            total += 1
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_nodes.pop()
            sizes[anchor] = total - start + 1
        if total > MAX_VALUES or len(open_nodes) > MAX_DEPTH:
            raise UserError(
                f"the YAML expands to over {MAX_VALUES:,} values or {MAX_DEPTH} levels. "
                "Remove the nested anchors or lists."
            )


def read_block(block: str) -> dict[str, Any]:
    """The fields between the dashes of YAML front matter, with lower-case keys."""
    data = load_yaml(block)
    if "!" in block and any(
        "python/" in (getattr(event, "tag", None) or "") for event in yaml.parse(block, _Loader)
    ):
        raise UserError("the front matter has a !!python tag. Write a plain value in its place.")
    if data is not None and not isinstance(data, dict):
        raise InvalidYamlError("is not a list of 'key: value' lines")
    return {key.lower(): value for key, value in (data or {}).items()}


def read(
    text: str,
    load: Callable[[str], dict[str, Any]] = read_block,
    boundary: re.Pattern[str] = YAML_BLOCK,
) -> tuple[dict[str, Any], str] | None:
    """The fields of a source's YAML front matter and the text after it, or None if it has none.

    A generator with rules of its own passes `load`, which turns the YAML into fields, or
    `boundary`, which matches the whole block at the text's start and captures only the YAML.
    """
    # Not `frontmatter.parse`, which strips the text. It would accept a blank first line, as no
    # generator does, and unindent a body that opens with a code block.
    handler = YAMLHandler(boundary)
    if not handler.detect(text):
        return None
    block, body = handler.split(text)
    return load(block), body


def _read_leniently(block: str) -> dict[str, Any]:
    """A block as YAML or, failing that, as bare `Key: value` lines."""
    try:
        return read_block(block)
    except UserError:
        return read_fields(block)[0]


def read_fields(text: str) -> tuple[dict[str, Any], str]:
    """The bare `Key: value` lines that open a page, and the text after them."""
    fields: dict[str, list[str]] = {}
    values, at = None, 0
    for line in re.finditer(r".*\n?", text):
        if field := _FIELD.match(line[0]):
            values = fields.setdefault(field["key"].lower(), [])
        elif values is None or not (field := _CONTINUATION.match(line[0])):
            break
        values.append(field["value"].strip())
        at = line.end()
    return {key: found if found[1:] else found[0] for key, found in fields.items()}, text[at:]


def body_of(text: str) -> str:
    """A source without its front matter, of either style."""
    block = YAML_BLOCK.match(text)
    return text[block.end() :] if block else read_fields(text)[1]


@lru_cache(maxsize=2**8)
def head_of(name: str, text: str) -> str:
    """Enough of a source to tell its URL, so that most of its versions have the same head."""
    if name.endswith(MARKDOWN):
        body = body_of(text)
        fields = text[: len(text) - len(body)]
        has_title = re.search(r"^title:[ \t]*\S", fields, re.IGNORECASE | re.MULTILINE)
        heading = None if has_title else headings.find(body)
        return f"{fields}\n{heading[0] if heading else '.'}\n"
    fields_end = re.search(r"^:[\w -]+:.*(?:\n.+)*", text, re.M) if name.endswith(".rst") else None
    return f"{text[: fields_end.end()]}\n\nText.\n" if fields_end else text


def title_of(text: str) -> str:
    """The title of a source in any markup, for a file that no generator is going to read."""
    fields, body = read(text, _read_leniently) or read_fields(text)
    overlined = re.match(r"\s*(?:([#=*~^-])\1+\n)?(.+)\n([#=*~^-])\3{2,}\n", body)  # reST
    title = _text(fields.get("title")) or (
        overlined[2] if overlined else headings.text(headings.first(body))
    )
    return title[:MAX_TITLE]


def interpret(fields: Mapping[str, Any], *faults: tuple[str, str]) -> FrontMatter:
    """Pick out and check the keys that mean something to us."""
    title, slug, page_id = (_text(fields.get(key)) for key in ("title", "slug", "id"))
    if len(title) > MAX_TITLE:
        raise UserError(f"the title is over {MAX_TITLE:,} characters. Shorten it.")

    # Obsidian keeps note names under `aliases`, so only that key needs a leading slash.
    named = _items(fields.get("aliases"))
    aliases = list(filter(urls.is_url, named))
    stray = [name for name in named if not urls.is_url(name) and _RELATIVE_URL.fullmatch(name)]
    for key in ("redirect_from", "alias", "original_url"):
        aliases += (
            url if urls.is_url(url) or urls.has_scheme(url) else f"/{url}"
            for url in _items(fields.get(key))
        )

    updated = fields["date"].get("updated") if isinstance(fields.get("date"), dict) else None
    written = _text(fields.get("modified") or updated)
    modified = _iso_date(written)
    if written and not modified:
        faults += ((f"modified: {written} is not a date.", "Write it as 2025-01-31."),)

    return FrontMatter(
        title=title,
        slug=slug,
        id=page_id,
        language=_text(fields.get("lang")),
        aliases=tuple(aliases),
        stray_aliases=tuple(stray),
        canonical=_text(fields.get("canonical") or fields.get("canonical_url")),
        noindex=_text(fields.get("noindex")).lower() in _TRUE
        or bool({"noindex", "none"} & {item.lower() for item in _items(fields.get("robots"))}),
        has_password=bool(_text(fields.get("password"))),
        modified=modified,
        ignored_rules=tuple(_items(fields.get("urlhygiene_ignore"))),
        faults=faults,
    )


def supplemented(meta: FrontMatter, fields: Mapping[str, Any]) -> FrontMatter:
    """Add the fields that other plugins set later, but none that would change the URL."""
    late = interpret({key: fields[key] for key in fields.keys() - {"title", "slug", "id"}})
    return replace(
        meta,
        aliases=meta.aliases or late.aliases,
        canonical=meta.canonical or late.canonical,
        noindex=meta.noindex or late.noindex,
        has_password=meta.has_password or late.has_password,
        modified=meta.modified or late.modified,
        ignored_rules=tuple(dict.fromkeys([*meta.ignored_rules, *late.ignored_rules])),
    )


def _text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(_text, value)).strip()
    if value is None or isinstance(value, dict):
        return ""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    return "" if text == "~" else urls.nfc(text)


def _items(value: object) -> list[str]:
    if not value:
        return []
    if isinstance(value, list | tuple):
        return [text for item in value if (text := _text(item))]
    # A comma inside a URL stands at neither the end of one nor the start of another. Brackets and
    # quotes are a YAML list typed where the generator reads plain text.
    text = re.sub(r"^\[(.*)\]$", r"\1", _text(value))
    separator = r",(?=\s|/|https?:|$)|(?<=/),|(?<=\.html)," if "/" in text else ","
    return [item for part in re.split(separator, text) if (item := part.strip(" \t\"'"))]


def _iso_date(text: str) -> str:
    """A date as sitemaps want it. A time without a zone is no use there, and is dropped."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return ""
    return moment.isoformat(timespec="seconds") if moment.tzinfo else moment.date().isoformat()
