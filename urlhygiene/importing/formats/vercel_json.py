"""Reads the `redirects` of a `vercel.json`. Its rewrites move nothing, and are passed over."""

import json
import re
from collections.abc import Iterator
from typing import Any

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.importing.rows import (
    CONDITIONAL,
    NOT_PERMANENT,
    PATTERN,
    PERMANENT_CODES,
    Row,
    is_pattern,
    lines_at,
    tree_row,
)

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[][{}]')
_SYNTAX = re.compile(r"(?<!\\)(?:[(){}?+*]|:\w)")
_OPTIONAL_SLASH = re.compile(r"(?<=.)(?:\(/\)\?|\(/\?\)|\{/\}\?|/\?)$")
_TREE = re.compile(r"(.*/)(?::(\w+)(?:[*+]|\(\.[*+]\))|\(\.[*+]\))")
_LEGACY = "is one of the routes, which are not read; list it under redirects, or keep it there"


def recognises(text: str, name: str) -> bool:
    if name.endswith("vercel.json"):
        return True
    has_rules = re.search(r'"redirects"\s*:\s*\[', text) and '"source"' in text
    is_firebase = '"hosting"' in text
    is_ours = (has_rules and not is_firebase) or "openapi.vercel.sh" in text
    return text.lstrip().startswith("{") and is_ours


def read(text: str, name: str) -> Iterator[Row]:
    try:
        config = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{name}: is not valid JSON: {error}. Correct it there: JSON has no comments, and no "
            "comma after a last item."
        ) from None
    if not isinstance(config, dict) or not isinstance(config.get("redirects", []), list):
        raise UserError(f'{name}: has no list of redirects. Write {{"redirects": [...]}}.')
    yield from (_row(line, rule) for line, rule in _rules(text, config, "redirects"))
    for line, route in _rules(text, config, "routes"):
        if route.get("status") in PERMANENT_CODES:
            yield Row(line, str(route.get("src", "this rule")), fault=_LEGACY)


def _rules(text: str, config: dict[str, Any], key: str) -> Iterator[tuple[int | None, Any]]:
    """Each item of a top-level list, with its line. One that is no object has no fields."""
    lines = lines_at(text, _object_offsets(text, key))
    for rule in config[key] if isinstance(config.get(key), list) else ():
        yield (next(lines, None), rule) if isinstance(rule, dict) else (None, {})


def _object_offsets(text: str, key: str) -> Iterator[int]:
    depth, last_key = 0, ""
    for token in _TOKEN.finditer(text):
        if token[0] == "{" and depth == 2 and last_key == f'"{key}"':
            yield token.start()
        if not token[0].startswith('"'):
            depth += 1 if token[0] in "[{" else -1
        elif depth == 1:
            last_key = token[0]


def _row(line: int | None, rule: dict[str, Any]) -> Row:
    source, new = rule.get("source"), rule.get("destination")
    if not (isinstance(source, str) and source):
        return Row(line, "this rule", fault='has no old URL; add a "source"')
    if not (isinstance(new, str) and new):
        return Row(line, source, fault='has no target; add a "destination"')
    status = str(rule.get("statusCode", 308))  # with neither key, Vercel answers 308
    permanent = str(rule.get("permanent", True)).lower()
    if not status.isdigit() or permanent not in ("true", "false"):
        return Row(line, source, fault='has a status that cannot be read; write "permanent": true')
    if permanent == "false" or status not in ("301", "308"):
        return Row(line, source, fault=NOT_PERMANENT)
    query = _query(rule.get("has") or [])
    if query is None or rule.get("missing"):
        return Row(line, source, fault=CONDITIONAL)
    if (tree := _TREE.fullmatch(source)) and not (query or _SYNTAX.search(tree[1])):
        tail = rf":{tree[2]}[*+]?" if tree[2] else r"\$1"
        return tree_row(line, source, _unescaped(tree[1]), new, tail)
    path = _OPTIONAL_SLASH.sub("", source)
    if _SYNTAX.search(path) or is_pattern("", new):
        return Row(line, source, fault=PATTERN)
    return Row(line, urls.join(_unescaped(path), query), new)


def _query(conditions: object) -> str | None:
    """The query that `has` asks for. None if it asks for anything but fixed parameters."""
    values = {}
    for each in conditions if isinstance(conditions, list) else [None]:
        if not isinstance(each, dict) or each.get("type") != "query":
            return None
        key, value = each.get("key"), each.get("value")
        if not (isinstance(key, str) and isinstance(value, str) and re.fullmatch(r"[\w-]+", value)):
            return None
        values[key] = value
    return urls.query_of(values)


def _unescaped(path: str) -> str:
    return re.sub(r"\\(.)", r"\1", path)
