"""Hides source paths in the public record, and finds them again in a checkout.

Each folder and file name is hashed by itself, so a folder that has moved is still seen as one.
"""

import posixpath
from collections.abc import Callable, Iterable
from functools import cache

from urlhygiene import urls
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import Fact
from urlhygiene.record.model import Record
from urlhygiene.record.public.bundle import token
from urlhygiene.record.targets import PageId
from urlhygiene.site.owner import MASKED, Owner
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.values import replace


def masked(record: Record) -> Record:
    return _renamed(record, masked_path)


def masked_path(path: str) -> str:
    *folders, name = path.split("/")
    stem, suffix = posixpath.splitext(name)
    return "/".join(map(_masked, [*folders, stem])) + suffix


def nameless(page_id: PageId, owner: Owner) -> Owner:
    """Return what stands for the name of a page that is gone."""
    return owner.named(f"~{page_id:0>12}")


def unmasked(copy: Copy, known: Record, tree: SourceTree, folder: str) -> Copy:
    """Restore the names that a record, the URLs or the files in and around a folder show."""
    record = copy.numbered
    if not any(page.owner.is_masked for _, page in record.pages.values()):
        return copy
    names = _Names(tree)
    names.learn(tree.names_below(folder))
    names.learn(urls.decode(url).removesuffix(".html") for url in record.holders)
    names.learn(page.owner.name for _, page in known.pages.values())
    record = _renamed(record, names.restore)
    pages = dict(record.pages)
    for page_id in pages.keys() & known.pages.keys():
        (revision, page), whole = pages[page_id], known.pages[page_id]
        if page.owner == nameless(page_id, page.owner):
            named = replace(whole.value, url=page.url, has_left=page.has_left, fate=page.fate)
            pages[page_id] = whole if whole.revision >= revision else Fact(revision, named)
    return Copy(replace(record, pages=pages), copy.lines, copy.old_evidence, copy.format)


def _masked(name: str) -> str:
    return name if name in ("", ".", "..") or MASKED.match(name) else f"~{token(name)}"


class _Names:
    def __init__(self, tree: SourceTree) -> None:
        self._stems: dict[str, str] = {}
        self._learn_folder = cache(lambda folder: self.learn(tree.names_in(folder)))

    def learn(self, paths: Iterable[str]) -> None:
        names = {name for path in paths for name in path.split("/")}
        stems = names.union(posixpath.splitext(name)[0] for name in names)
        self._stems |= {f"~{token(stem)}": stem for stem in stems}

    def restore(self, path: str) -> str:
        names: list[str] = []
        for stem, suffix in map(posixpath.splitext, path.split("/")):
            if stem not in self._stems:
                self._learn_folder("/".join(names))
            names.append(self._stems.get(stem, stem) + suffix)
        return "/".join(names)


def _renamed(record: Record, rename: Callable[[str], str]) -> Record:
    """Change each path of a source or a config file, at the same revision."""

    def owner(old: Owner) -> Owner:
        return old.named(rename(old.name)) if old.source else old

    sites = [
        Fact(revision, line._replace(config=rename(line.config)))
        for revision, line in record.site_lines.values()
    ]
    return replace(
        record,
        pages={k: Fact(r, replace(v, owner=owner(v.owner))) for k, (r, v) in record.pages.items()},
        texts={k: Fact(r, replace(v, owner=owner(v.owner))) for k, (r, v) in record.texts.items()},
        site_lines={fact.value[:2]: fact for fact in sites},
    )
