"""Which source, and which line of it, has the fault that built pages show."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.output.links import Link
from urlhygiene.site.model import Kind, Page, Problem
from urlhygiene.support.files import read_if_present
from urlhygiene.support.values import replace

TEMPLATE = "(template)"
"""Stands as the source of a fault that many pages have and no source does."""
_TEMPLATE_FROM = 3
"""With no sources to look in, a fault on this many pages is taken to be a template's."""
_MOST_SUSPECTS = 20
_PATH = re.compile(r"""[^\s()<>\[\]"'`#?]+""")


class Blamed(NamedTuple):
    problem: Problem
    pages: tuple[str, ...] = ()
    """The URLs of all the pages that show it, if there are several."""


class Blamer:
    def __init__(self, pages: Mapping[str, Page], links: Sequence[Link], has_sources: bool) -> None:
        """`pages` are by URL."""
        self._pages, self._links, self._has_sources = pages, links, has_sources
        self._read = lru_cache(maxsize=64)(read_if_present)

    def blame(self, group: Sequence[Problem]) -> Iterator[Blamed]:
        """Yield a fault for each source that has it, and once for all other pages that show it."""
        if not self._has_sources:
            if len(group) >= max(2, min(_TEMPLATE_FROM, len(self._pages))):
                yield Blamed(self._with_line(group[0]), tuple(problem.url for problem in group))
            else:
                yield from (Blamed(self._with_line(problem)) for problem in group)
            return
        placed = [self._with_line(problem) for problem in group]
        if sum(self._is_content(each) for each in placed if not each.line) >= _TEMPLATE_FROM:
            # A template has it, so a source that only looks as if it did is innocent.
            placed = [
                each if self._is_written(each) else replace(each, line=None) for each in placed
            ]
        own = [problem for problem in placed if problem.line]
        rest = [problem for problem in placed if not problem.line]
        if own:  # listings repeat the text of their posts
            rest = [problem for problem in rest if self._is_content(problem)]
        yield from map(Blamed, own)
        if rest:
            pages = tuple(problem.url for problem in rest) if rest[1:] else ()
            yield Blamed(self._from_its_post(rest), pages)

    def _is_content(self, problem: Problem) -> bool:
        return problem.url in self._pages and self._pages[problem.url].kind is Kind.CONTENT

    def _is_written(self, problem: Problem) -> bool:
        """Whether the line that a link is blamed on has a path which leads to its target."""
        if not (problem.line and problem.target and problem.url in self._pages):
            return True
        page = self._pages[problem.url]
        line = self._read(page.path).split("\n")[problem.line - 1 : problem.line]
        paths = (urls.respell(path) for text in line for path in _PATH.findall(text))
        return any(
            urls.resolve(base, path) == problem.target
            or (not path.startswith(".") and path.endswith(problem.target))
            for path in paths
            for base in (page.url, page.native.url)
        )

    def _from_its_post(self, shown: Sequence[Problem]) -> Problem:
        """Blame a link that listings show on the post that it comes from, or else on a template."""
        problem, posts = shown[0], list(filter(self._is_content, shown))
        if problem.target and len(posts) < min(2, len(shown)):
            suspects = [*self._linking[problem.clues[0]], *self._linking[problem.target]]
            for page in suspects[:_MOST_SUSPECTS]:
                if line := self._line(problem, page):
                    return replace(problem, source=page.source, line=line)
            if posts:
                return replace(problem, source=self._pages[posts[0].url].source)
        return replace(problem, source=TEMPLATE) if shown[1:] else problem

    @cached_property
    def _linking(self) -> Mapping[str, list[Page]]:
        """The posts that have each link, by the link's text and by its target."""
        found: dict[str, list[Page]] = defaultdict(list)
        for link in self._links:
            posts = [page for page in link.pages[:_MOST_SUSPECTS] if page.kind is Kind.CONTENT]
            found[link.href.rest] += posts
            found[link.url] += posts
        return found

    def _with_line(self, problem: Problem) -> Problem:
        page = self._pages.get(problem.url)
        if page is None or problem.line or problem.source not in ("", page.source):
            return problem
        return replace(problem, line=self._line(problem, page))

    def _line(self, problem: Problem, page: Page) -> int | None:
        text = self._read(page.path) if any(problem.clues) else ""
        return next(filter(None, (_line_of(clue, text) for clue in problem.clues if clue)), None)


def _line_of(clue: str, text: str) -> int | None:
    """The line where the clue stands as a whole, not as a part of a longer word or path."""
    for spelling in (clue, clue.replace("&", "&amp;")):
        before = r"(?<![\w-])" if clue[0].isalnum() else ""
        after = "" if clue.endswith("=") else r"(?![\w/-])"
        if spelling in text and (found := re.search(before + re.escape(spelling) + after, text)):
            return text.count("\n", 0, found.start()) + 1
    return None
