"""What to tell the user about a published URL that now leads nowhere."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from urlhygiene.build import feeds
from urlhygiene.build.git_history import missing_evidence
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job
from urlhygiene.build.placement import Placement, make_follower
from urlhygiene.matching.changes import Candidate, Lost, Trace
from urlhygiene.output.documents import Document
from urlhygiene.record.format import spell_owner
from urlhygiene.record.model import Entry
from urlhygiene.site.model import Problem, Remedy
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.wording import command, listed
from urlhygiene.urls import from_file

_HINTS = {
    Trace.SPLIT: "Its text was split between {both}.",
    Trace.MERGED: "Its text is now in {either}.",
}


def report(
    job: Job,
    placement: Placement,
    inventory: Inventory,
    entries: Iterable[Entry],
    documents: Mapping[str, Document],
) -> tuple[list[Problem], list[str]]:
    """A problem for each page, however many URLs it had, and notices of missing evidence."""
    urls: dict[Owner, list[str]] = defaultdict(list)
    for entry in entries:
        assert entry.owner is not None  # a URL with no owner has a target
        urls[entry.owner].append(entry.url)
    traces = {lost.owner: lost for lost in placement.followed.doubted}
    gone = [owner for owner in urls if job.tree.lacks(owner) and owner not in traces]
    found, notices = job.with_git(
        lambda git: make_follower(job, placement, git, inventory.pages).explain(
            placement.history, gone
        )
    )
    traces |= {lost.owner: lost for lost in found}
    ids = {each.page.owner: each.ids for each in documents.values()} if urls else {}
    known = placement.known
    problems = [
        _problem(
            traces.get(owner, Lost(owner)), urls[owner], job, inventory.failed, ids, known.recalled
        )
        for owner in sorted(urls)
    ]
    untraced = (
        o
        for o in gone
        if o.kind is OwnerKind.SOURCE and o.original not in known.texts
        if traces.get(o, Lost(o)).trace not in _HINTS
    )
    return problems, [*notices, *filter(None, (missing_evidence(job, o.name) for o in untraced))]


def _problem(
    lost: Lost,
    urls: Sequence[str],
    job: Job,
    failed: Collection[str],
    ids: Mapping[Owner, Collection[str]],
    recalled: Collection[str],
) -> Problem:
    owner, url = lost.owner, urls[-1]
    # The user's own checkout may know nothing of a URL that only a deploy has seen.
    add = " --add" * (url in recalled)
    add_any = " --add" * any(each in recalled for each in urls)
    targets = [_target(each, ids.get(each.owner)) for each in lost.candidates]
    fixes = [
        *(f"moved:    {command('move', url, target)}{add}" for target in targets),
        *([] if targets else [f"moved:    {command('move', url)} <new page>{add}"]),
        f"removed:  {command('retire', url)}{add}",
        f"never public:  {command('forget', *urls)}{add_any}",
    ]
    # Without a doubt about where it went, it can join a block of commands.
    heirs = [] if lost.trace is Trace.NONE else targets
    remedy = None if heirs[1:] else Remedy(url, "".join(heirs), bool(add))
    if lost.trace is Trace.UNVERIFIED:
        cause = "either its title changed or its file now holds another page"
    elif owner.superseded:
        cause = "its file now holds another page"
    elif owner.source in failed:
        cause, remedy = "its source failed to build", None
        fixes = ["The file is still there. Mend the error that the generator reported for it."]
    elif owner.kind is OwnerKind.FILE:
        cause = "the site no longer has that file"
    elif owner.kind is OwnerKind.FEED:
        cause = "the site no longer has that feed"
    elif not job.tree.lacks(owner):
        cause = "its page is now a draft or is left out of the build"
        fixes.insert(0, "by error: publish the page again")
    else:
        cause = "its page is gone"
    published = f"{listed(reversed(urls))} {'were' if urls[1:] else 'was'} published"
    return Problem(
        "url-lost",
        urls[-1],
        f"{published}, and {cause}.{_hint(lost, targets)}",
        "\n".join(fixes),
        owner.source or spell_owner(owner),
        severity=None if owner.has_text or feeds.is_main(owner) else "warning",
        remedy=remedy,
    )


def _hint(lost: Lost, targets: Sequence[str]) -> str:
    if not targets:
        return ""
    names = [_name(each.owner) for each in lost.candidates]
    if section := lost.candidates[0].section:
        names[0] += f", under {section!r}"
    words = _HINTS.get(lost.trace, "It may have become {either}.")
    return " " + words.format(both=listed(names), either=" or ".join(names))


def _target(candidate: Candidate, ids: Collection[str] | None) -> str:
    """A candidate as `move` takes it, with its section's id if the built page has one."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    section = letters(candidate.section)
    found = sorted(each for each in ids or () if section and letters(each) == section)
    return _name(candidate.owner) + (f"#{found[0]}" if found else "")


def _name(owner: Owner) -> str:
    return from_file(owner.name) if owner.kind is OwnerKind.BUILT else spell_owner(owner)
