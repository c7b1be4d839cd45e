"""Reads the `Redirect` lines of Apache's `.htaccess`, and lists its other redirects."""

import re
from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.hosts.apache.syntax import directives
from urlhygiene.importing.rows import GONE, PERMANENT_CODES, Fault, Row, Span, is_pattern

_SIGN = re.compile(
    r"""
    ^[ \t]*(
        Redirect(Match|Permanent|Temp)?[ \t]+(\w+[ \t]+)?(["']?([/^(]|https?://)|\\$)
        | Rewrite(Engine|Rule|Cond|Base)[ \t] | <(IfModule|FilesMatch|VirtualHost)[ \t]
        | ErrorDocument[ \t]+\d | Options[ \t]+[+-] | AddType[ \t]
    )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_CONDITION = re.compile(r"<(/?)(if|else|elseif|ifdefine|limit\w*|files\w*|location\w*)>?")
_REDIRECT_FLAG = re.compile(r"[\[,](r|redirect|g|gone)[=,\]]", re.IGNORECASE)
_STATUSES = {"permanent": 301, "temp": 302, "seeother": 303, "gone": 410}
_IMPLIED = {"redirect": [], "redirectpermanent": ["permanent"], "redirecttemp": ["temp"]}
_NO_STATUS = "has no status, so Apache answers 302; write Redirect 301 if it has moved for good"
_NO_RULE = "is not a rule; write Redirect 301 /old/ /new/, with quotes around a path with spaces"
_REGEX = "is a {}, which is not read; keep it on the host, or write a Redirect 301 for each URL"


def recognises(text: str, name: str) -> bool:
    return name.endswith("htaccess") or _SIGN.search(text) is not None


def read(text: str, name: str) -> Iterator[Row]:
    conditions = 0
    for line, (directive, *words) in directives(text):
        directive = directive.lower()
        if section := _CONDITION.fullmatch(directive):
            conditions = max(0, conditions + (-1 if section[1] else 1))
        elif directive in _IMPLIED:
            row = _row(line, [*_IMPLIED[directive], *words])
            yield Row(line, row.old, fault=Fault.CONDITIONAL) if conditions else row
        elif directive == "redirectmatch" and words:
            pattern = words[1] if words[1:] and _status(words[0]) else words[0]
            yield Row(line, pattern, fault=_REGEX.format("RedirectMatch"))
        elif directive == "rewriterule" and _redirects(words):
            yield Row(line, words[0], fault=_REGEX.format("RewriteRule"))


def _status(word: str) -> int | None:
    return int(word) if re.fullmatch("[0-9]{3}", word) else _STATUSES.get(word.lower())


def _row(line: int, words: list[str]) -> Row:
    status = _status(words[0]) if words else None
    old, *rest = (words[1:] if status else words) or ["this line"]
    if status and status not in PERMANENT_CODES:
        return Row(line, old, fault=Fault.NOT_PERMANENT)
    is_complete = not rest if status == 410 else len(rest) == 1 and urls.is_url(rest[0])
    if not (urls.is_url(old) and is_complete):
        return Row(line, " ".join([old, *rest]), fault=_NO_RULE)
    if status is None:
        return Row(line, old, fault=_NO_STATUS)
    new = rest[0] if rest else GONE
    if is_pattern(old, new) or re.search(r"[%$]\{", new):
        return Row(line, old, fault=Fault.PATTERN)
    return Row(line, old, new, span=Span.PREFIX)


def _redirects(words: list[str]) -> bool:
    """Whether a `RewriteRule` answers with a redirect or a 410, and does not just rewrite."""
    target, flags = [*words, "", "", ""][1:3]
    is_proxied = re.search(r"[\[,](p|proxy)[,\]]", flags, re.IGNORECASE)
    return bool(_REDIRECT_FLAG.search(flags) or (urls.is_external(target) and not is_proxied))
