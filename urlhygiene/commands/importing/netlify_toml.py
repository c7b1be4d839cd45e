"""Reads the `[[redirects]]` of a `netlify.toml`."""

import re
import tomllib
from collections.abc import Iterator, Sequence

from urlhygiene import urls
from urlhygiene.commands.importing import rule_lines
from urlhygiene.commands.importing.rows import CONDITIONAL, NOT_PERMANENT, PATTERN, Row, lines_at
from urlhygiene.errors import UserError
from urlhygiene.redirects.netlify_rules import NetlifyRule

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


def _row(line: int | None, rule: object) -> Row:
    fields = rule if isinstance(rule, dict) else {}

    def field(*names: str) -> object:
        """Netlify still takes the older names of some keys."""
        return next((fields[name] for name in names if name in fields), "")

    old, new = field("from", "origin"), field("to", "destination")
    query = field("query", "params", "parameters") or {}
    status = str(fields.get("status", 301))
    if not (isinstance(old, str) and old):
        return Row(line, "this rule", fault='has no old URL; add from = "/old/"')
    if not re.fullmatch("[0-9]{3}", status):
        return Row(line, old, fault="has a status that is no HTTP status; write status = 301")
    if not isinstance(new, str) or not (new or status == "410"):
        return Row(line, old, fault='has no target; add to = "/new/"')
    if not isinstance(query, dict) or any(isinstance(v, dict | list) for v in query.values()):
        return Row(line, old, fault='has a query that cannot be read; write query = {id = "1"}')
    if field("signed", "sign", "signing"):
        return Row(line, old, fault=NOT_PERMANENT)
    if field("conditions"):
        return Row(line, old, fault=CONDITIONAL)
    values = {key: str(value) for key, value in query.items()}
    if any(value.startswith(":") for value in values.values()):
        return Row(line, old, fault=PATTERN)
    parameters = (urls.query_of(values),) if values else ()
    plain = NetlifyRule(0, old, parameters, new, int(status), forced=False, conditional=False)
    return rule_lines.row_of(plain)._replace(line=line)
