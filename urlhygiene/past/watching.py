"""Watches the past being played through, for all that leaves a site besides its pages."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.matching.sections import Section
from urlhygiene.past.departures import Departures, SectionTrail
from urlhygiene.past.file_trail import FileTrail
from urlhygiene.past.lineage import Life, Lineage
from urlhygiene.past.past import Past, Step
from urlhygiene.site import file_kinds
from urlhygiene.site.owner import Owner

_LINK_START = r"""(?:\]\(|\]: +|href=["']?|[` ]<|\.\. _[^:\n]+: )<?(?:[^()<>"'\n]{0,300}[/}|])?"""
"""What stands before a file's name in a link of Markdown, HTML or reST."""


class Watch(NamedTuple):
    """What to look out for."""

    sections: bool = False
    files: bool = False
    dates: bool = False


class _Version(NamedTuple):
    path: str
    text_id: str
    step: Step


class Watcher:
    def __init__(self, past: Past, watch: Watch) -> None:
        self._past, self._watch, self._rules = past, watch, past.steps[-1].rules
        self._sections, self._files = SectionTrail[Life](), FileTrail(past)
        self._public: dict[Life, list[_Version]] = defaultdict(list)
        """Each page's versions that were on the default branch, and that a later one replaced."""
        self._showing: dict[tuple[Life, str], list[_Version]] = defaultdict(list)
        """Those versions again, by each section that they had."""
        self._unpublished: set[Life] = set()

    def see(
        self, previous: Step, step: Step, before: Mapping[Life, Life], lineage: Lineage
    ) -> None:
        """`before` has a copy of each page that the step may have changed, as it was."""
        now = (lineage.alive[path] for path in step.files if path in lineage.alive)
        edited = {page: was for page, was in before.items() if was.path in step.files}
        pages = dict.fromkeys([*edited, *now])
        for page, was in edited.items():
            if was.text_id and (previous.is_mainline or page not in self._unpublished):
                version = _Version(was.path, was.text_id, previous)
                self._public[page].append(version)
                for section in self._outline(was) if self._watch.sections else ():
                    self._showing[page, section.id].append(version)
        self._unpublished = set() if step.is_mainline else self._unpublished.union(pages)
        if self._watch.sections:
            outlines = {p: (self._outline(edited.get(p)), self._outline(p)) for p in pages}
            self._sections.see(outlines, previous.lock.anchors)
        if self._watch.files:
            self._files.see(previous, step)

    def result(self, names: Callable[[Life], Owner]) -> Departures:
        return Departures(
            self._sections.result(lambda page: names(page.final()), self._was_public),
            self._files.result(self._is_linked),
            {
                names(page): date
                for page in self._public
                if self._watch.dates and page.is_alive and (date := self._first_date(page))
            },
            {anchor for step in self._past.steps[:-1] for anchor in step.lock.anchors},
        )

    def _outline(self, page: Life | None) -> Sequence[Section]:
        if not (page and page.is_alive and page.text_id):
            return ()
        return self._rules.sections(page.path, self._past.text(page.text_id))

    def _was_public(self, page: Life, name: str) -> bool:
        versions = reversed(self._showing.get((page, name), ()))
        return any(step.rules.urls(path, self._past.text(text)) for path, text, step in versions)

    def _first_date(self, page: Life) -> str:
        """Nothing if its fields have not changed, which spares asking the generator."""
        assert page.text_id
        today = self._past.text(page.text_id)
        versions = [(path, self._past.text(text), step) for path, text, step in self._public[page]]
        if all(p == page.path and self._rules.has_same_head(p, t, today) for p, t, _ in versions):
            return ""
        return next(
            filter(None, (step.rules.date(path, text) for path, text, step in versions)), ""
        )

    def _is_linked(self, path: str) -> bool:
        name = posixpath.basename(path)
        spellings = "|".join(re.escape(each) for each in {name, urls.encode(urls.escape(name))})
        link = re.compile(rf"{_LINK_START}(?:{spellings})(?![\w-]|\.\w)")
        return file_kinds.is_download(name) and any(map(link.search, self._all_texts))

    @cached_property
    def _all_texts(self) -> list[str]:
        ids = {each for step in self._past.steps for each in step.files.values() if each}
        return [self._past.text(each).whole for each in ids]
