"""What to tell the user about a published URL that now leads nowhere."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from urlhygiene.matching.changes import Candidate, Lost, Trace
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.spelling import shown
from urlhygiene.record.targets import PageId
from urlhygiene.record.values import RecordedPage
from urlhygiene.site.model import Problem
from urlhygiene.site.owner import WITH_TEXT, Owner, OwnerKind
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.wording import command, listed
from urlhygiene.urls import PAGE_SUFFIXES, folder, from_file

_HINTS = {
    Trace.SPLIT: "Its text was split between {both}.",
    Trace.MERGED: "Its text is now in {either}.",
    Trace.UNLISTED: "It is now {either}, and a redirect would give that away.",
}


class Context(NamedTuple):
    tree: SourceTree
    present: Collection[Owner]
    failed: Collection[str]
    """The sources that could not be built."""
    ids: Mapping[Owner, Collection[str]]
    in_lock: Collection[str]
    """The URLs that the user's own checkout is sure to know."""
    may_be_behind: bool
    """Whether that checkout may lack a colleague's commits."""


def report(
    record: Record, entries: Iterable[Entry], traces: Mapping[PageId, Lost], context: Context
) -> list[Problem]:
    """Return one problem for each page, however many URLs it had."""
    lost = {entry.url for entry in entries}
    ids = sorted(
        {record.holder(url) for url in lost}, key=lambda key: (record.page(key).owner, key)
    )
    return [
        _problem(
            record,
            record.page(key),
            [u for u in record.urls_of[key] if u in lost],
            traces.get(key, Lost()),
            context,
        )
        for key in ids
    ]


def _problem(
    record: Record, page: RecordedPage, urls: Sequence[str], lost: Lost, context: Context
) -> Problem:
    owner, url = page.owner, urls[-1]
    add = " --add" if url not in context.in_lock else ""
    add_any = " --add" if any(each not in context.in_lock for each in urls) else ""
    offered = {each.owner: each for each in lost.candidates}
    if page.has_left and owner in context.ids and lost.trace in (Trace.MERGED, Trace.UNLISTED):
        offered.setdefault(owner, Candidate(owner))  # the other page may be only a copy
    names = [shown(each, record.latest(each) or "") for each in offered]
    if lost.trace is Trace.UNLISTED and lost.candidates[0].owner == owner:
        names = [record.latest(owner) or names[0]]  # its file's name would say nothing new
    ids = [each.id_among(context.ids.get(each.owner, ())) for each in offered.values()]
    moves = [
        command("move", url, f"{name}#{section}" if section else name)
        for name, section in zip(names, ids, strict=True)
    ] or [f"{command('move', url)} <new page>"]
    fixes = [
        *(f"moved:    {move}{add}" for move in moves),
        f"removed:  {command('retire', url)}{add}",
        f"never public:  {command('forget', *urls)}{add_any}",
    ]
    is_for_review = not owner.is_main_feed
    if lost.trace is Trace.UNVERIFIED:
        cause = "either its title changed or its file now holds another page"
    elif lost.trace is Trace.UNLISTED:
        cause, is_for_review = "it has moved to a URL that is not listed", False
    elif page.has_left and owner in context.present:
        cause = "its file now holds another page"
    elif owner.source in context.failed:
        cause, is_for_review = "its source failed to build", False
        fixes = ["The file is still there. Mend the error that the generator reported for it."]
    elif owner.kind is OwnerKind.FILE:
        cause = "the site no longer has that file"
        suffix = PurePosixPath(url).suffix  # with none, or a page's, the glob would cover pages
        is_alone = folder(url) == "/" or suffix in ("", *PAGE_SUFFIXES)
        glob = url if is_alone else f"{folder(url)}*{suffix}"
        fixes.append(f"generated:  add {glob} to the setting untracked")
    elif owner.kind is OwnerKind.FEED:
        cause = "the site no longer has that feed"
    elif owner.is_copy and owner.original in context.ids:
        cause = f"its page is no longer built for the language {owner.language}"
    elif not context.tree.lacks(owner):
        cause, is_for_review = "its page is now a draft or is left out of the build", False
        fixes.insert(0, "by error: publish the page again")
    else:
        cause = "its page is gone"
        if add and context.may_be_behind:
            fixes.insert(0, "added by someone else:  git pull")
    published = f"{listed(reversed(urls))} {'were' if urls[1:] else 'was'} published"
    source = url if from_file(owner.name) == url else owner.source or shown(owner, url)
    return Problem(
        "url-lost",
        url,
        f"{published}, and {cause}.{_hint(lost, names[: len(lost.candidates)])}",
        "\n".join(fixes),
        "" if owner.is_masked else source,
        severity=None if owner.kind in WITH_TEXT or owner.is_main_feed else "warning",
        is_for_review=is_for_review,
    )


def _hint(lost: Lost, names: Sequence[str]) -> str:
    if not names:
        return ""
    if section := lost.candidates[0].section:
        names = [f"{names[0]}, under {section!r}", *names[1:]]
    is_half_told = lost.trace is Trace.SPLIT and not names[1:]  # its other parts are unlisted
    words = _HINTS.get(Trace.NONE if is_half_told else lost.trace, "It may have become {either}.")
    return " " + words.format(both=listed(names), either=" or ".join(names))
