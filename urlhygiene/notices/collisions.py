"""Pages and files that cannot all be served, because they share a URL or an output file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from urlhygiene import urls
from urlhygiene.record.spelling import spell_owner
from urlhygiene.site.model import Page, Problem
from urlhygiene.support.wording import listed


def find(pages: Sequence[Page], assets: Mapping[str, str]) -> Iterator[Problem]:
    """Report each collision. `assets` has the source of each copied file, by output file."""
    holders: dict[str, dict[str, tuple[str, Page | None]]] = defaultdict(dict)
    for page in pages:
        names = {page.url, urls.from_file(page.file), page.id_folder or page.url}
        for name in map(urls.ignoring_case, names):
            holders[name][spell_owner(page.owner)] = (page.url, page)
    tracked = {page.source for page in pages}
    for file, source in assets.items():
        url = urls.from_file(file)
        if source not in tracked and urls.ignoring_case(url) in holders:
            holders[urls.ignoring_case(url)][source] = (url, None)

    collisions = {frozenset(group): group for group in holders.values() if len(group) > 1}
    for rivals in collisions.values():
        named = [
            (page.source if page and page.source else name, url, page)
            for name, (url, page) in sorted(rivals.items())
        ]
        spellings = sorted({url for _, url, _ in named})
        if len(spellings) == 1:
            clash = f"are all at {spellings[0]}" if named[2:] else f"are both at {spellings[0]}"
        else:
            clash = f"are at {listed(spellings)}, which a host or a disk cannot keep apart"
        blamed = next(page for _, _, page in named if page)
        yield Problem(
            "url-collision",
            blamed.url,
            f"{listed((name for name, _, _ in named), 10)} {clash}.",
            "Give one of them another slug, title, id or file name.",
            blamed.source,
        )
