"""What the author of a broken link may have meant."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from mimetypes import MimeTypes

from urlhygiene import urls
from urlhygiene.output.documents import Document
from urlhygiene.output.links import Link, Router
from urlhygiene.ranking.of_site import ranker_of
from urlhygiene.ranking.offers import Offer, moves_of
from urlhygiene.ranking.ranker import DeadUrl, Ranker

_HOST = re.compile(r"(?:[\w-]+\.)+([a-z]{2,})(?::\d+)?(?=[/?#]|$)", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}", re.IGNORECASE)
_ENDINGS = ("md", "markdown", "rst", "ipynb", "php", "asp", "aspx", "yml", "yaml", "toml", "webp")
"""Of files, besides those that Python knows."""


class Adviser:
    def __init__(self, router: Router, documents: Mapping[str, Document]) -> None:
        self._router, self._catalog, self._documents = router, router.catalog, documents

    def fix(self, link: Link) -> str:
        text = link.text.strip()
        if meant := self._catalog.twin_of(link.url):
            return f"Did you mean {meant}?"
        if _ADDRESS.fullmatch(text) and self._is_host(text.partition("@")[2]):
            return f"For an e-mail address, add mailto: as in mailto:{text}"
        if self._is_host(text):
            return f"For another site, add https:// as in https://{text}"
        if slashes := re.match(r"https?:/?(?!/)", text, re.IGNORECASE):
            return f"Write two slashes, as in {slashes[0].rstrip('/')}//{text[slashes.end() :]}"
        picks = self._picks(link.url)
        return _on_picks(picks) + (self._as_source(link, picks[0]) if picks else "")

    def _as_source(self, link: Link, pick: str) -> str:
        """For a link to a Markdown file, spell a page as the link's author has to."""
        own = link.pages[0]
        if not (link.href.relative and link.url.endswith(".md") and own.path):
            return ""
        page = self._catalog.page_of[self._catalog.file_at[urls.split(pick)[0]]]
        path = urls.relative(f"/{page.copied_to or page.source}", f"/{own.copied_to or own.source}")
        return f" For {pick}, link to {path}." if page.source.endswith(".md") else ""

    def _is_host(self, text: str) -> bool:
        host = _HOST.match(text)
        return host is not None and (
            text[host.end() :][:1] == "/" or host[1].lower() not in self._endings
        )

    @cached_property
    def _endings(self) -> set[str]:
        own = (file.rpartition(".")[2] for file in self._catalog.files)
        known = (ending[1:] for table in MimeTypes().types_map for ending in table)
        return {*_ENDINGS, *own, *known, "gz", "tgz", "bz2", "xz"} - {"org", "com", "ai"}

    def on_anchor(self, page: str, name: str) -> str:
        picks = self._pages.rank_sections(page, name).picks
        return _did_you_mean(picks) or "Link to an id on that page, or drop the fragment."

    def on_url(self, url: str) -> str:
        return _on_picks(self._picks(url))

    def _picks(self, url: str) -> Sequence[str]:
        _, dot, ending = url.rpartition("/")[2].rpartition(".")
        is_file = dot and ending in self._endings
        is_page = not is_file or url.endswith((*urls.PAGE_SUFFIXES, ".md", ".rst", ".php"))
        return (self._pages if is_page else self._files).rank(DeadUrl(url)).picks

    @cached_property
    def _pages(self) -> Ranker:
        documents, moves = self._documents, moves_of(self._router.redirects)
        return ranker_of(self._catalog, moves, lambda f: documents[f].ids if f in documents else ())

    @cached_property
    def _files(self) -> Ranker:
        files = self._catalog.files - self._documents.keys()
        return Ranker(Offer(urls.from_file(file)) for file in sorted(files))


def _on_picks(picks: Sequence[str]) -> str:
    return _did_you_mean(picks) or "Correct it, or add what it points to."


def _did_you_mean(picks: Sequence[str]) -> str:
    return f"Did you mean {' or '.join(picks)}?" if picks else ""
