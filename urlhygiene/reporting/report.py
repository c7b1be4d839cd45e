"""What a build tells the user."""

from collections.abc import Sequence

from msgspec import Struct

from urlhygiene.lint.findings import Finding
from urlhygiene.matching.changes import Changes
from urlhygiene.reporting.changes import describe_changes
from urlhygiene.reporting.findings import tally
from urlhygiene.support.wording import count, cut, printable

_MOST_MOVES = 20


class Report(Struct, frozen=True):
    pages: int
    redirects: int
    findings: Sequence[Finding]
    changes: Changes
    notices: Sequence[str] = ()
    accepted: int = 0
    """Findings that the baseline took out."""
    to_commit: str = ""
    """The history file's name, if it changed."""
    failure: str = ""
    """Why the build fails, if it does."""
    advice: Sequence[str] = ()

    def summary(self, most: int | None = _MOST_MOVES) -> str:
        moved = [f"{len(self.changes.moved):,} moved"] if self.changes.moved else []
        facts = [count(self.pages, "page"), *moved, count(self.redirects, "redirect")]
        line = f"urlhygiene: {', '.join(facts)}, {tally(self.findings, self.accepted)}."
        if self.to_commit:
            line += f" Commit {self.to_commit}."
        changes = cut(describe_changes(self.changes), most)
        notes = (f"  {text}" for text in (*self.notices, *self.advice))
        return printable("\n".join([line, *changes, *notes]))
