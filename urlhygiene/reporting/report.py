"""What a build tells the user."""

from collections.abc import Sequence

from msgspec import Struct

from urlhygiene.lint.findings import Finding
from urlhygiene.matching.changes import Change
from urlhygiene.reporting.changes import describe_changes, moves
from urlhygiene.reporting.commands import CommandForm
from urlhygiene.reporting.findings import describe_all, tally
from urlhygiene.site.model import Severity
from urlhygiene.support.wording import count, cut, printable

_MOST_MOVES = 20


class Report(Struct, frozen=True):
    pages: int
    redirects: int
    findings: Sequence[Finding]
    changes: Sequence[Change]
    notices: Sequence[str] = ()
    accepted: int = 0
    """Findings that the baseline took out."""
    to_commit: Sequence[str] = ()
    """The names of the lock and the snapshot, if they changed."""
    failure: str = ""
    """Why the build fails, if it does."""
    advice: Sequence[str] = ()
    news: Sequence[str] = ()
    """Notices that come before the others."""
    is_withheld: bool = False
    """Whether the build knows too little of the past for its findings to be trusted."""
    commands: CommandForm = CommandForm()

    def described_findings(self) -> list[tuple[Severity, str]]:
        return list(describe_all(self.findings, self.commands))

    def summary(self, *, whole: bool = False) -> str:
        if self.is_withheld:
            return f"urlhygiene: {count(self.pages, 'page')}, not checked."
        moved = [f"{len(some):,} moved"] if (some := moves(self.changes)) else []
        facts = [count(self.pages, "page"), *moved, count(self.redirects, "redirect")]
        line = f"urlhygiene: {', '.join(facts)}, {tally(self.findings, self.accepted)}."
        if self.to_commit:
            line += f" Commit {' and '.join(self.to_commit)}."
        changes = cut(describe_changes(self.changes), None if whole else _MOST_MOVES)
        notes = (f"  {text}" for text in (*self.news, *self.notices, *self.advice))
        return self.commands.applied(printable("\n".join([line, *changes, *notes])))
