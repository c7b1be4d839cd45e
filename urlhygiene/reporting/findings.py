"""Findings in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from urlhygiene.lint import RULES
from urlhygiene.lint.findings import SEVERITIES, Finding
from urlhygiene.reporting.commands import CommandForm
from urlhygiene.site.model import Severity
from urlhygiene.support.wording import count, listed, printable

_MOST_FINDINGS = {"error": 50, "warning": 20, "info": 5}
"""For each rule."""
_MANY_LOSSES = 4


def tally(findings: Sequence[Finding], accepted: int = 0) -> str:
    counts = Counter(finding.severity for finding in findings)
    nouns = {"error": "error", "warning": "warning", "info": "hint"}
    parts = [count(counts[level], nouns[level]) for level in SEVERITIES if counts[level]]
    text = listed(parts) or "no findings"
    return f"{text} ({accepted:,} in the baseline)" if accepted else text


def describe(finding: Finding) -> str:
    """Where, what, and what to do next."""
    where = finding.source or finding.url or "(site)"
    if finding.line:
        where += f":{finding.line}"
    what = f"{where}: {finding.severity} [{finding.rule}] {message_of(finding)}"
    fix = (f"  {line}" for line in finding.fix.splitlines())
    return printable("\n".join([what.replace("\n", "\\n"), *fix]))


def message_of(finding: Finding) -> str:
    if not finding.pages:
        return finding.message
    return f"{finding.message} On {count(len(finding.pages), 'page')}: {listed(finding.pages)}."


def describe_all(
    findings: Sequence[Finding], commands: CommandForm, *, whole: bool = False
) -> Iterator[tuple[Severity, str]]:
    """Yield the text of each finding, with a long list for one rule cut short."""
    for (severity, *_), group in groupby(findings, lambda f: (f.severity, f.rule, f.is_new)):
        for text in _describe_group(list(group), whole=whole):
            yield severity, commands.applied(text)


def _describe_group(found: Sequence[Finding], *, whole: bool) -> Iterator[str]:
    rule, limit = found[0].rule, _MOST_FINDINGS[found[0].severity]
    alike = [finding for finding in found if finding.is_for_review]
    if len(alike) >= _MANY_LOSSES:
        yield _describe_losses(alike, whole=whole)
        found = [finding for finding in found if not finding.is_for_review]
    # A lost section is told of only once, so no later list would have it.
    most = len(found) if whole or rule == "anchor-lost" or len(found) <= limit + 1 else limit
    texts = [describe(finding) for finding in found[:most]]
    if texts and RULES[rule].is_style:
        texts[-1] += f"\n  If that is the site's style, set rules: {{{rule}: off}}"
    yield from texts
    if found[most:]:
        yield f"... and {len(found) - most:,} more [{rule}]. See all: urlhygiene check --all"


def _describe_losses(findings: Sequence[Finding], *, whole: bool) -> str:
    """One way to settle them all, in place of a question for each page."""
    first, sources = findings[0], listed(each.source or each.url for each in findings)
    most = len(findings) if whole else _MOST_FINDINGS["warning"]
    lines = [
        f"{sources}: {first.severity} [{first.rule}] "
        f"{count(len(findings), 'page')} were published, and are gone: "
        f"{listed((each.url for each in findings), most)}.",
        "  Have a page suggested for each:  urlhygiene suggest > review.csv",
        "  Check the column `new` there, and write `gone` in it to retire a page.",
        "  Then settle them all:  urlhygiene import review.csv",
        "  If a program adds and deletes such pages, list their URLs in the setting untracked.",
    ]
    return printable("\n".join(lines))
