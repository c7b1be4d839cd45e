"""Tells the findings that are new from those that the last deploy had too."""

from collections.abc import Collection, Sequence

from urlhygiene.lint.findings import Finding
from urlhygiene.record.model import Record
from urlhygiene.record.public.bundle import token
from urlhygiene.support.values import replace


def token_of(finding: Finding, record: Record) -> str:
    """Name a finding in a way that outlasts edits and moves."""
    page = "" if finding.pages else record.holder(finding.url) or finding.url
    return token(finding.rule, page, finding.subject)


def newest_first(
    findings: Sequence[Finding], record: Record, seen: Collection[str]
) -> list[Finding]:
    """Put new findings first. A lost section is told of once, as it calls for no action."""
    new, repeated = [], []
    for each in findings:
        if token_of(each, record) not in seen:
            new.append(each)
        elif each.rule != "anchor-lost":
            repeated.append(replace(each, is_new=False))
    return [*new, *repeated]
