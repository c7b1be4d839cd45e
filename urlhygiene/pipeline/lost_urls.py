"""What to tell the user about a published URL that now leads nowhere."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from urlhygiene.changes.displacement import OVERWRITTEN
from urlhygiene.history.model import Entry
from urlhygiene.site.model import Problem
from urlhygiene.site.sources import SourceTree, is_file, is_listing, split_owner
from urlhygiene.support.wording import listed


def describe(
    lost: Iterable[Entry],
    tree: SourceTree,
    failed: Collection[str],
    candidates: Mapping[str, list[str]],
) -> Iterator[Problem]:
    """One problem for each page, however many URLs it had."""
    by_owner: dict[str, list[str]] = defaultdict(list)
    for entry in lost:
        by_owner[entry.owner].append(entry.url)
    for owner, found in sorted(by_owner.items()):
        source, url = "" if is_listing(owner) else split_owner(owner)[1], found[-1]
        published = f"{listed(reversed(found))} {'were' if found[1:] else 'was'} published"
        likely = candidates.get(owner, [])
        fixes = [
            *(f"moved:    urlhygiene move {shlex.quote(url)} {shlex.quote(to)}" for to in likely),
            *([] if likely else [f"moved:    urlhygiene move {shlex.quote(url)} <new page>"]),
            f"removed:  urlhygiene retire {shlex.quote(url)}",
        ]
        if source in failed:
            cause = "its source failed to build"
            fixes = ["The file is still there. Mend the error that the generator reported for it."]
        elif source and not is_file(owner) and tree.find(source):
            cause = "its page is now a draft or is left out of the build"
            fixes.insert(0, "by error: publish the page again")
        elif owner.endswith(OVERWRITTEN):
            cause = "its file now holds another page"
        else:
            cause = "the site no longer has that file" if is_file(owner) else "its page is gone"
        hint = f" It may have become {' or '.join(likely)}." if likely else ""
        yield Problem(
            "url-lost",
            url,
            f"{published}, and {cause}.{hint}",
            "\n".join(fixes),
            source.removesuffix(OVERWRITTEN) or owner,
            severity="warning" if is_listing(owner) or is_file(owner) else None,
        )
