"""The links that authors have written to ids which are numbered by their place."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import median_low

from urlhygiene import urls
from urlhygiene.matching.sections.numbering import numbered, stem
from urlhygiene.output.documents import Document
from urlhygiene.output.links import Link
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


def to_numbered_ids(
    links: Iterable[Link], documents: Mapping[str, Document], more: Iterable[tuple[Owner, str]] = ()
) -> dict[tuple[Owner, str], list[Link]]:
    """Return the links to numbered ids and to the ids in `more`, by page and id."""
    by_file: dict[str, list[tuple[str, Link]]] = defaultdict(list)
    for link in links:
        _, file, moved_to, _, keeps_fragment = link.destination
        fragment = link.href.fragment if keeps_fragment else urls.split(moved_to or "")[2]
        if fragment and link.role == "link" and file and file in documents:
            by_file[file].append((urls.decode(fragment), link))
    found, wanted = defaultdict(list), set(more)
    for file, some in by_file.items():
        page, ids = documents[file].page, numbered(documents[file].ids)
        chosen = [
            (name, link) for name, link in some if name in ids or (page.owner, name) in wanted
        ]
        own = _written_on(documents[file], {name for name, _ in chosen}) if chosen else ()
        for name, link in chosen:
            if pages := [each for each in link.pages if each.file != file or name in own]:
                found[page.owner, name].append(replace(link, pages=pages))
    return dict(found)


def _written_on(document: Document, ids: set[str]) -> set[str]:
    """Find the ids with more links from their own page than its theme gives to every heading."""
    parts = (each.href.partition("#") for each in document.references)
    times = Counter(urls.decode(name) for path, _, name in parts if path in ("", "./"))
    usual = {
        root: median_low(times[name] for name in document.ids if stem(name) == root)
        for root in {stem(name) for name in ids & document.ids}
    }
    return {name for name in ids if times[name] > usual.get(stem(name), 0)}
