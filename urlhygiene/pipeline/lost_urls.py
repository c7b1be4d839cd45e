"""What to tell the user about a published URL that now leads nowhere."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from urlhygiene.history.format import spell_owner
from urlhygiene.history.model import Entry
from urlhygiene.site.model import Problem
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.wording import listed


def describe(
    lost: Iterable[Entry],
    tree: SourceTree,
    failed: Collection[str],
    candidates: Mapping[Owner, list[Owner]],
) -> Iterator[Problem]:
    """One problem for each page, however many URLs it had."""
    by_owner: dict[Owner, list[str]] = defaultdict(list)
    for entry in lost:
        assert entry.owner is not None  # a URL with no owner has a target
        by_owner[entry.owner].append(entry.url)
    for owner, found in sorted(by_owner.items()):
        source, url = owner.source, found[-1]
        published = f"{listed(reversed(found))} {'were' if found[1:] else 'was'} published"
        likely = list(map(spell_owner, candidates.get(owner, [])))
        fixes = [
            *(f"moved:    urlhygiene move {shlex.quote(url)} {shlex.quote(to)}" for to in likely),
            *([] if likely else [f"moved:    urlhygiene move {shlex.quote(url)} <new page>"]),
            f"removed:  urlhygiene retire {shlex.quote(url)}",
        ]
        is_file = owner.kind is OwnerKind.FILE
        if owner.superseded:
            cause = "its file now holds another page"
        elif source in failed:
            cause = "its source failed to build"
            fixes = ["The file is still there. Mend the error that the generator reported for it."]
        elif not (is_file or tree.lacks(owner)):
            cause = "its page is now a draft or is left out of the build"
            fixes.insert(0, "by error: publish the page again")
        else:
            cause = "the site no longer has that file" if is_file else "its page is gone"
        hint = f" It may have become {' or '.join(likely)}." if likely else ""
        yield Problem(
            "url-lost",
            url,
            f"{published}, and {cause}.{hint}",
            "\n".join(fixes),
            source or spell_owner(owner),
            severity=None if owner.kind is OwnerKind.SOURCE else "warning",
        )
