"""Writes a page's slug into its front matter, and changes no other byte."""

import json
import re
from itertools import islice
from pathlib import PurePath

import yaml

from urlhygiene.errors import UserError
from urlhygiene.site import front_matter
from urlhygiene.site.front_matter import YAML_BLOCK, InvalidYamlError

_BOM = "\ufeff"
_REST_TITLE = re.compile(r"^.*\S.*\n([^\w\s])\1+[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_REST_FIELDS = re.compile(r"^(?::[^:\n]+:(?!\S).*\n?(?:\s*^[ \t]+\S.*\n?)*)+", re.MULTILINE)
_NOT_MARKDOWN = (".html", ".htm", ".ipynb", ".adoc", ".org")


def with_slug(data: bytes, name: str, slug: str, *, prefers_yaml: bool) -> bytes:
    text = data.decode(errors="surrogateescape")
    bom, text = (_BOM, text[1:]) if text.startswith(_BOM) else ("", text)
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    suffix = PurePath(name).suffix
    if suffix in _NOT_MARKDOWN or "\0" in text:
        raise UserError(
            f"only UTF-8 Markdown and reST can be pinned. Set its slug to {slug} by hand."
        )
    if suffix == ".rst":
        text = _in_rest(text, slug, newline)
    elif block := YAML_BLOCK.match(text):
        text = _in_yaml(text, block, slug, newline, typed=prefers_yaml)
    elif (end := len(text) - len(front_matter.read_fields(text)[1])) > 0:
        key = "Slug" if text.lstrip()[0].isupper() else "slug"
        text = _set(text, 0, end, key, slug, newline)
    elif prefers_yaml:
        text = newline.join(["---", f"slug: {_yaml_scalar(slug, typed=True)}", "---", "", text])
    else:
        text = newline.join([f"Slug: {slug}", "", text])
    return (bom + text).encode(errors="surrogateescape")


def _set(text: str, start: int, end: int, key: str, value: str, newline: str) -> str:
    """Fill in an empty field between two offsets, or add one as the last."""
    pattern = rf"""^[ \t]*{key}:(?P<blank>[ \t]*(?:""|''|~|null)?)(?=[ \t]*(?:#.*|\r)?$)"""
    if empty := re.compile(pattern, re.IGNORECASE | re.MULTILINE).search(text, start, end):
        return f"{text[: empty.start('blank')]} {value}{text[empty.end() :]}"
    line = f"{key}: {value}"
    line = line + newline if text.endswith("\n", 0, end) else newline + line
    return text[:end] + line + text[end:]


def _in_yaml(text: str, block: re.Match[str], slug: str, newline: str, *, typed: bool) -> str:
    try:
        fields = front_matter.read_block(block["yaml"])
    except InvalidYamlError:  # Pelican reads it as `Key: value` lines
        return _set(text, *block.span("yaml"), "slug", slug, newline)
    pinned = _set(text, *block.span("yaml"), "slug", _yaml_scalar(slug, typed=typed), newline)
    try:
        result = YAML_BLOCK.match(pinned)
        if result and front_matter.read_block(result["yaml"]) == {**fields, "slug": slug}:
            return pinned
    except InvalidYamlError:
        pass
    raise _unusual(slug)


def _yaml_scalar(slug: str, *, typed: bool) -> str:
    """Quoted only if it must be: without us, Pelican would keep the quotes."""
    is_bare = re.fullmatch(r"\w[\w./-]*", slug) and slug != "null"
    if is_bare and typed:
        tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, slug, (True, False))
        is_bare = tag.endswith(":str")
    return slug if is_bare else json.dumps(slug, ensure_ascii=False)


def _in_rest(text: str, slug: str, newline: str) -> str:
    """Only one list of fields is read, and only near the top. So try each place for it."""
    attempts = []
    if found := _REST_FIELDS.search(text):
        attempts.append(_set(text, *found.span(), ":slug", slug, newline))
    for start in (*(title.end() for title in islice(_REST_TITLE.finditer(text), 2)), 0):
        gap = "" if text.startswith(("\n", "\r\n"), start) else newline
        attempts.append(f"{text[:start]}{newline}:slug: {slug}{newline}{gap}{text[start:]}")
    fields, body = _read_rest(text)
    expected = {*fields, ("slug", slug)} - {("slug", "")}, body
    for pinned in attempts:
        if _read_rest(pinned) == expected:
            return pinned
    raise _unusual(slug)


def _read_rest(text: str) -> tuple[set[tuple[str, ...]], str]:
    """Return a post's fields, and all else in it."""
    from docutils import core, nodes  # Pelican has it, and only Pelican reads reST

    quiet = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False}
    tree = core.publish_doctree(text, settings_overrides=quiet)
    fields = [field for head in tree.findall(nodes.docinfo) for field in head.children]
    # A message has the number of its line, which a new field shifts.
    for node in [*tree.findall(nodes.docinfo), *tree.findall(nodes.system_message)]:
        node.parent.remove(node)
    return {each.astext().partition("\n\n")[::2] for each in fields}, tree.pformat()


def _unusual(slug: str) -> UserError:
    return UserError(f"its front matter has an unusual layout. Set its slug to {slug} by hand.")
