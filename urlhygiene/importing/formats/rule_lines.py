"""Reads lists with a rule on each line: `_redirects` and Squarespace's mappings."""

import re

from urlhygiene import urls
from urlhygiene.importing.rows import GONE, PERMANENT_CODES, Fault, Row, is_pattern, tree_row
from urlhygiene.redirects import netlify_rules
from urlhygiene.redirects.netlify_rules import NetlifyRule

_COMMENT = re.compile(r"(^|[\s;])#.*")
_QUOTED = re.compile(r"""(?<!\S)(["'])([^"']*)\1(?!\S)""")
_ARROW = re.compile(r"(?<!\s)\s*(?:->|=>|→)\s*")


def is_rule_list(text: str, *, is_named: bool) -> bool:
    """Whether some line is a rule, and the file is named for rules or is unlike a table."""
    rules = [rule for rule in _parse(text) if isinstance(rule, NetlifyRule) and _is_sound(rule)]
    lines = text.split("\n")
    is_map = all(";" in lines[rule.line - 1] for rule in rules)
    is_table = ("\t" in text and not is_map) or any(r.source.endswith((",", ";")) for r in rules)
    return bool(rules) and (is_named or not is_table)


def read(text: str, status: int = 301) -> list[Row]:
    return list(map(_row, _parse(text, status)))


def _parse(text: str, status: int = 301) -> list[NetlifyRule | tuple[int, str]]:
    return list(netlify_rules.parse("\n".join(map(_as_netlify, text.split("\n"))), status))


def _as_netlify(line: str) -> str:
    """Strip a line of the semicolon, the quotes and the arrow that other servers want."""
    line = _COMMENT.sub("", line).strip().rstrip(";").rstrip()
    return _QUOTED.sub(lambda word: word[2].replace(" ", "%20"), _ARROW.sub(" ", line))


def _is_sound(rule: NetlifyRule) -> bool:
    return all("=" in parameter for parameter in rule.parameters)


def _row(rule: NetlifyRule | tuple[int, str]) -> Row:
    no_rule = "is not a rule; write the old URL, a space and the new URL"
    if not isinstance(rule, NetlifyRule):
        line, text = rule
        return Row(line, text, fault=Fault.PATTERN if is_pattern(text) else no_rule)
    if not _is_sound(rule) or '"' in rule.source + rule.target:
        return Row(rule.line, rule.source, fault=no_rule)
    return row_of(rule)


def row_of(rule: NetlifyRule) -> Row:
    old = urls.join(rule.source, "&".join(rule.parameters))
    if rule.conditions:
        return Row(rule.line, old, fault=Fault.CONDITIONAL)
    if rule.status not in PERMANENT_CODES:
        return Row(rule.line, old, fault=Fault.NOT_PERMANENT)
    new = GONE if rule.status == 410 else rule.target
    if rule.source.endswith("/*") and not rule.parameters:
        return tree_row(rule.line, old, old.removesuffix("*"), new, ":splat")
    if is_pattern(old, new):
        return Row(rule.line, old, fault=Fault.PATTERN)
    return Row(rule.line, old, new)
