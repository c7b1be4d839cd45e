"""Reads the `[[redirects]]` of a `netlify.toml`."""

import re
import tomllib
from collections.abc import Iterator, Sequence

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.importing.formats import rule_lines
from urlhygiene.importing.rows import Fault, Row, lines_at
from urlhygiene.redirects.netlify_rules import NetlifyRule, from_table

_HEADER = r"""^[ \t]*\[\[[ \t]*["']?redirects["']?[ \t]*\]\]"""
_SIGN = re.compile(
    rf"{_HEADER}|^redirects[ \t]*=[ \t]*\[|^[ \t]*\[(build(\.\w+)*|\[headers\])\]", re.MULTILINE
)
_FROM = r"""^[^#\n]*\bfrom[ \t]*="""


def recognises(text: str, name: str) -> bool:
    return name.endswith("netlify.toml") or _SIGN.search(text) is not None


def read(text: str, name: str) -> Iterator[Row]:
    try:
        rules = tomllib.loads(text).get("redirects", [])
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name}: is not valid TOML: {error}. Correct it there.") from None
    if not isinstance(rules, list):
        raise UserError(f"{name}: its redirects are no list. Start each with [[redirects]].")
    return map(_row, _lines(text, len(rules)), rules)


def _lines(text: str, rules: int) -> Sequence[int | None]:
    """Where each rule starts, which `tomllib` does not tell."""
    for start in (_HEADER, _FROM):
        offsets = [found.start() for found in re.finditer(start, text, re.MULTILINE)]
        if len(offsets) == rules:
            return list(lines_at(text, offsets))
    return [None] * rules


def _row(line: int | None, table: object) -> Row:
    rule = from_table(table)
    if not isinstance(rule, NetlifyRule):
        return Row(line, rule[0], fault=rule[1])
    values = dict(parameter.partition("=")[::2] for parameter in rule.parameters)
    if any(value.startswith(":") for value in values.values()):
        return Row(line, rule.source, fault=Fault.PATTERN)
    parameters = (urls.query_of(values),) if values else ()
    return rule_lines.row_of(rule._replace(parameters=parameters))._replace(line=line)
