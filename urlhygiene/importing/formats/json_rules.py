"""Reads the `redirects` of a JSON file, such as Vercel's or Firebase's. Rewrites move nothing."""

import json
import re
from collections.abc import Iterator
from typing import Any

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.importing.rows import PERMANENT_CODES, Fault, Row, is_pattern, tree_row, unescaped

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}\n]')
_SYNTAX = re.compile(r"(?<!\\)(?:[(){}?+*[]|:\w)")
_OPTIONAL_SLASH = re.compile(r"(?<=.)(?:\(/\)\?|\(/\?\)|\{/\}\?|/\?)$")
_TREE = re.compile(r"(.*/)(?::(\w+)(?:[*+]|\(\.[*+]\))|\(\.[*+]\)|\*\*)")
_LEGACY = "is one of the routes, which are not read; list it under redirects, or keep it there"


def recognises(text: str, name: str) -> bool:
    has_rules = '"source"' in text and '"destination"' in text and text.lstrip()[:1] in "{["
    return has_rules or name.endswith(("vercel.json", "firebase.json"))


def read(text: str, name: str) -> Iterator[Row]:
    lines = _lines_of_objects(text)
    try:
        config = json.loads(text, object_hook=lambda each: each | {"line": next(lines)})
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{name}: is not valid JSON: {error}. Correct it there: JSON has no comments, and no "
            "comma after a last item."
        ) from None
    sites = config.get("hosting", config) if isinstance(config, dict) else {"redirects": config}
    sites = sites if isinstance(sites, list) else [sites]
    with_rules = [each for each in sites if not isinstance(each, dict) or each.get("redirects")]
    site, *others = with_rules or sites[:1] or [{}]
    if others or not isinstance(site, dict) or not isinstance(site.get("redirects", []), list):
        raise UserError(f'{name}: has no one list of redirects. Write {{"redirects": [...]}}.')
    routes = site["routes"] if isinstance(site.get("routes"), list) else []
    for rule in (e if isinstance(e, dict) else {} for e in (*site.get("redirects", []), *routes)):
        if "regex" in rule or ("src" in rule and rule.get("status") in PERMANENT_CODES):
            key, fault = ("src", _LEGACY) if "src" in rule else ("regex", Fault.PATTERN)
            yield Row(rule["line"], str(rule[key]), fault=fault)
        elif "src" not in rule and "handle" not in rule:
            yield _row(rule)


def _lines_of_objects(text: str) -> Iterator[int]:
    """Yield the line on which each JSON object starts, in the order in which they end."""
    line, opened = 1, []
    for token in _TOKEN.findall(text):
        line += token == "\n"
        if token == "{":
            opened.append(line)
        elif token == "}":
            yield opened.pop()


def _row(rule: dict[str, Any]) -> Row:
    line, source, new = rule.get("line"), rule.get("source"), rule.get("destination")
    if not (isinstance(source, str) and source):
        return Row(line, "this rule", fault='has no old URL; add a "source"')
    if not (isinstance(new, str) and new):
        return Row(line, source, fault='has no target; add a "destination"')
    status = str(rule.get("statusCode", rule.get("type", 308))).removesuffix(".0")
    permanent = str(rule.get("permanent", True)).lower()
    if not status.isdigit() or permanent not in ("true", "false"):
        return Row(line, source, fault='has a status that cannot be read; write "permanent": true')
    if permanent == "false" or status not in ("301", "308"):
        return Row(line, source, fault=Fault.NOT_PERMANENT)
    query = _query(rule.get("has") or [])
    if query is None or rule.get("missing"):
        return Row(line, source, fault=Fault.CONDITIONAL)
    if (tree := _TREE.fullmatch(source)) and not (query or _SYNTAX.search(tree[1])):
        tail = rf":{tree[2]}[*+]?" if tree[2] else r"\$1"
        return tree_row(line, source, unescaped(tree[1]), new, tail)
    path = _OPTIONAL_SLASH.sub("", source)
    if _SYNTAX.search(path) or is_pattern("", new):
        return Row(line, source, fault=Fault.PATTERN)
    return Row(line, urls.join(unescaped(path), query), new)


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
