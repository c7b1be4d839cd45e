"""What a build tells the user."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from urlhygiene.changes.following import Followed
from urlhygiene.history.reconcile import Move
from urlhygiene.lint.findings import SEVERITIES, Finding
from urlhygiene.site.model import Severity
from urlhygiene.site.sources import split_owner
from urlhygiene.support.wording import count, cut, listed

_MOST_MOVES = 20
_MOST_FINDINGS = {"error": 50, "warning": 20, "info": 5}
"""For each rule."""


@dataclass(frozen=True)
class Report:
    pages: int
    redirects: int
    findings: Sequence[Finding]
    moves: Sequence[Move] = ()
    followed: Sequence[Followed] = ()
    notices: Sequence[str] = ()
    accepted: int = 0
    """Findings that the baseline took out."""
    to_commit: str = ""
    """The history file's name, if it changed."""
    failure: str = ""
    """Why the build fails, if it does."""
    advice: Sequence[str] = ()

    def summary(self, most: int | None = _MOST_MOVES) -> str:
        moved = [f"{len(self.moves):,} moved"] if self.moves else []
        facts = [count(self.pages, "page"), *moved, count(self.redirects, "redirect")]
        line = f"urlhygiene: {', '.join(facts)}, {tally(self.findings, self.accepted)}."
        if self.to_commit:
            line += f" Commit {self.to_commit}."
        changes = cut(describe_moves(self.moves, self.followed), most)
        return "\n".join([line, *changes, *(f"  {text}" for text in (*self.notices, *self.advice))])


def tally(findings: Sequence[Finding], accepted: int = 0) -> str:
    counts = Counter(finding.severity for finding in findings)
    nouns = {"error": "error", "warning": "warning", "info": "hint"}
    parts = [count(counts[level], nouns[level]) for level in SEVERITIES if counts[level]]
    return (listed(parts) or "no findings") + (f" ({accepted:,} in the baseline)" * bool(accepted))


def describe_moves(moves: Sequence[Move], followed: Sequence[Followed]) -> list[str]:
    """A line for each move, with its evidence. A folder's move is one line."""
    by_folders = defaultdict(list)
    for step in followed:
        by_folders[tuple(split_owner(name)[1] for name in step.folders)].append(step)
    lines = []
    told: set[str] = set()
    for (old, new), steps in sorted(by_folders.items()):
        if len({split_owner(step.new)[1] for step in steps}) > 1:
            evidence = {step.evidence.partition("% the ")[2] or step.evidence for step in steps}
            why = listed(sorted(evidence - {"moved with its folder"}))
            lines.append(f"  {old}/ -> {new}/  (folder moved, {count(len(steps), 'page')}: {why})")
            told.update(step.new for step in steps)
    renames = {step.new: step for step in followed if step.new not in told}
    for old, page in moves:
        if page.owner in renames:
            step = renames.pop(page.owner)
            lines.append(f"  {old} -> {page.url}  ({step.old} is now {step.new}: {step.evidence})")
        elif page.owner not in told:
            lines.append(f"  {old} -> {page.url}  ({_cause(Move(old, page))})")
    return lines + [f"  {step.old} -> {step.new}  ({step.evidence})" for step in renames.values()]


def _cause(move: Move) -> str:
    page = move.page
    if page.pattern and not page.pattern.slug_in(move.old):
        return "URL pattern changed"
    if move.old == page.native.url:
        return (
            "its own slug" if page.meta.slug else "slug from the title" if page.slug else "tidied"
        )
    if page.meta.slug:
        return "slug changed"
    return "title changed" if page.slug else "the generator's URL"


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


def printable(text: str) -> str:
    """Text from a site, made harmless to a terminal and to a CI log."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
