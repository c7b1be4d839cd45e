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
    """A lost section is told of once, as nothing has to be done about it."""
    old = [each for each in findings if token_of(each, record) in seen]
    repeated = (replace(each, is_new=False) for each in old if each.rule != "anchor-lost")
    return [*(each for each in findings if token_of(each, record) not in seen), *repeated]
