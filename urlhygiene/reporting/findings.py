"""Findings in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from urlhygiene.lint.findings import SEVERITIES, Finding
from urlhygiene.site.model import Severity
from urlhygiene.support.wording import count, listed, printable

_MOST_FINDINGS = {"error": 50, "warning": 20, "info": 5}
"""For each rule."""


def tally(findings: Sequence[Finding], accepted: int = 0) -> str:
    counts = Counter(finding.severity for finding in findings)
    nouns = {"error": "error", "warning": "warning", "info": "hint"}
    parts = [count(counts[level], nouns[level]) for level in SEVERITIES if counts[level]]
    return (listed(parts) or "no findings") + (f" ({accepted:,} in the baseline)" * bool(accepted))


def describe(finding: Finding) -> str:
    """Where, what, and what to do next."""
    where = finding.source or finding.url or "(site)"
    if finding.line:
        where += f":{finding.line}"
    lines = [f"{where}: {finding.severity} [{finding.rule}] {message_of(finding)}"]
    return printable("\n".join([*lines, *(f"  {line}" for line in finding.fix.splitlines())]))


def message_of(finding: Finding) -> str:
    if not finding.pages:
        return finding.message
    return f"{finding.message} On {count(len(finding.pages), 'page')}: {listed(finding.pages)}."


def describe_all(
    findings: Sequence[Finding], *, whole: bool = False
) -> Iterator[tuple[Severity, str]]:
    """The text of each finding, with a long list for one rule cut short."""
    for (severity, rule), group in groupby(findings, lambda f: (f.severity, f.rule)):
        found = list(group)
        most = (
            len(found)
            if whole or len(found) <= _MOST_FINDINGS[severity] + 1
            else _MOST_FINDINGS[severity]
        )
        yield from ((severity, describe(finding)) for finding in found[:most])
        if found[most:]:
            more = f"... and {len(found) - most:,} more [{rule}]. See all: urlhygiene check --all"
            yield severity, more
