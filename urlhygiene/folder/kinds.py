"""What kind of page an output file is. Its path may give a hint, and what it holds decides."""

import html
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property, reduce
from operator import and_

from urlhygiene import urls
from urlhygiene.html.main_text import before_entries, main_content
from urlhygiene.html.passages import Passage, passages, plain_lines
from urlhygiene.html.values import title_parts
from urlhygiene.matching.text import phrases, words
from urlhygiene.output.documents import Document
from urlhygiene.site.model import Kind
from urlhygiene.support.files import Folder
from urlhygiene.support.text import decode

SPHINX_INDEX = "searchindex.js"
_LANGUAGE = r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?/"
LANGUAGE_FOLDER = re.compile(f"/{_LANGUAGE}")
_TOP = f"(?:{_LANGUAGE})?"
"""The site's root, or that of one language."""
_HOME = re.compile(rf"{_TOP}index\.html")
_NOT_FOUND = re.compile(rf"{_TOP}404(?:/index)?\.html")
_COPIED = re.compile(r"(?:google[0-9a-f]+|yandex_\w+|baidu_verify\S+|(?:.*/)?_static/.*)\.html")
_OF_SPHINX = re.compile(r"(?:.*/)?(?:(_modules/.*)|(?:genindex|py-modindex|search)[/.-].*)")
_LIKE_A_LISTING = re.compile(
    r"(?:.*/)?(?:(?:tags?|categor(?:y|ies)|authors?|archives?|search)[/.].*"
    r"|(?:19|20)\d\d(?:/\d\d){0,2}/index\.html)"
)
_LATER_PAGE = re.compile(r"(.*/)page/\d+(?:/|\.html)|(.*?)(?:(?<=/index)-)?\d+(\.html)")
_WORD_AND_NUMBER = re.compile(r"(.*/)([^/]+)/(\d+(?:/|\.html))")
_NUMBERED = re.compile(r"(?!.*/(?:19|20)\d\d/)(.*/)(?:page-?)?[1-9]\d{0,2}/")
"""A later page of Eleventy, Astro or Jekyll, unless it is a post. One below a year is a month."""
_PAGE_NUMBER = re.compile(r"\bpage \d+(?: ?(?:of|/) ?\d+)?(?: for\b)?", re.IGNORECASE)
_FEED = re.compile(r"\b(?:index|feed|atom|rss)\.xml$")
_HEADING = re.compile(r"<h[2-6]\b.{0,1000}?</h[2-6]>", re.DOTALL)
_SIDEBAR = re.compile(r"<aside\b.*?(?:</aside>|\Z)", re.DOTALL)
_HREF = re.compile(r"""\bhref=["']?([^\s"'<>#?]+)""")
_SENTENCE = re.compile(r"\S \S+ \S*[^\d\s][.!?:](?! ?\d)|[\u3002\uff01\uff1f]|^(?:\S+ ){15}")
"""Tells an author's text from the date or the count under a heading such as "2024"."""
_FEWEST_ENTRIES, _MOST_READ = 3, 30
_OWN_PHRASES, _FOR_EACH_ENTRY, _DESCRIPTION = 8, 4, 40
"""How much a listing may say by itself: a heading, dates, and under a likely path a description."""

Locate = Callable[[str, str], str]
"""Gives the site's URL for a link on the page at another URL."""


class Kinds:
    def __init__(
        self,
        documents: Mapping[str, Document],
        output: Folder,
        locate: Locate,
        files: Collection[str],
        feeds: Mapping[str, Collection[str]],
    ) -> None:
        self._documents, self._output, self._locate = documents, output, locate
        self._is_sphinx = SPHINX_INDEX in files
        self._with_feeds = {
            f"/{file}".rpartition("/")[0] + "/" for file in files if _FEED.search(file)
        }
        # The entries of a feed such as `tags/index.xml` are the listings below it.
        self._posts = {
            url
            for file, entries in feeds.items()
            for url in entries
            if not (_LIKE_A_LISTING.fullmatch(file) and url.startswith(urls.folder(f"/{file}")))
        }
        self._at = {each.page.url: each for each in documents.values()}
        self._by_folder = {_as_folder(url): each for url, each in self._at.items()}
        self._titles = cache(self._titles_of)

    def of(self, file: str) -> Kind:
        document = self._documents[file]
        if document.page.kind is Kind.FILE or _COPIED.fullmatch(file):
            return Kind.FILE
        if _NOT_FOUND.fullmatch(file) or (file.endswith("/404.html") and not self._links_to_404):
            return Kind.NOT_FOUND
        if self._is_sphinx and (own := _OF_SPHINX.fullmatch(file)) and not _has_source(document):
            return Kind.AUXILIARY if own[1] else Kind.LISTING
        if document.refresh is not None:
            is_first_page = _as_folder(self._in_english(document)).endswith("/page/1/")
            return Kind.AUXILIARY if is_first_page else Kind.CONTENT
        if (first := self.first_page(document)) and self._continues(document, first):
            return Kind.AUXILIARY
        if file.rpartition("/")[2] == "print.html" and document.noindex:  # all of an mdBook again
            return Kind.AUXILIARY
        has_feed = urls.decode(_as_folder(document.page.url)) in self._with_feeds
        if document.page.url in self._posts and not has_feed:
            return Kind.CONTENT
        if _LIKE_A_LISTING.fullmatch(file):
            return Kind.LISTING if self._is_list(document, 0, _DESCRIPTION) else Kind.CONTENT
        if has_feed:
            return Kind.LISTING if self._is_list(document, 1, _DESCRIPTION) else Kind.CONTENT
        is_list = not self._is_sphinx and self._is_list(document, _FEWEST_ENTRIES, 0)
        return Kind.LISTING if is_list else Kind.CONTENT

    def first_page(self, document: Document) -> Document | None:
        """Find the page that this one may continue. `python3.html` does not `python.html`."""
        if document.page.url in self._posts:
            return None
        if found := _NUMBERED.fullmatch(document.page.url):
            first = self._at.get(found[1])
            if first and _is_titled_as_a_later_page(document, first):
                return first
        found = _LATER_PAGE.fullmatch(self._in_english(document))
        start = found and (found[1] or urls.drop_index(found[2] + found[3]))
        first = self._at.get(start) or self._by_folder.get(start) if start else None
        if found and first and found[3] and not first.page.url.endswith("/"):
            return first if {*words(first.title)} <= {*words(document.title)} else None
        return first

    def _in_english(self, document: Document) -> str:
        """Spell `/seite/2/` as `/page/2/`. Hugo shows its word by sending `/seite/1/` to `/`."""
        url = document.page.url
        if found := _WORD_AND_NUMBER.fullmatch(url):
            folder, word, number = found.groups()
            one = self._by_folder.get(f"{folder}{word}/1/")
            if one and one.refresh and _as_folder(self._locate(one.refresh, url)) == folder:
                return f"{folder}page/{number}"
        return url

    def members(self, listings: Sequence[Document]) -> dict[str, list[str]]:
        """Return the URLs that each links to, less those of a sidebar which all of them have."""
        links = {each.page.file: self._links(each, self._content(each)) for each in listings}
        shared = reduce(and_, links.values()) if len(links) >= _FEWEST_ENTRIES else Counter()
        return {file: list(some - shared) for file, some in links.items()}

    def own_passages(self, listing: Document) -> Iterator[Passage]:
        """Yield a listing's headings that have a text of their own, each up to its first entry."""
        content, url = self._content(listing), listing.page.url
        linked = self._linked(listing, content, Counter())
        titles = {t for e in linked for t in self._titles(e.page.file)} & {*plain_lines(content)}
        is_among_entries = False
        for part in (e for e in passages(before_entries(content, url)) if not e.is_inline):
            is_its_title = part.level <= 1 and part.heading in title_parts(listing.title)
            if part.heading in titles and not is_its_title:
                return
            own = min((part.body.partition(t)[0] for t in titles), key=len, default=part.body)
            is_excerpt = is_among_entries and any(part.id in each.ids for each in linked)
            if part.id and not is_excerpt and _SENTENCE.search(own):
                yield part._replace(body=own)
            is_among_entries = is_among_entries or own != part.body

    @cached_property
    def _on_every_page(self) -> Counter[str]:
        """The links of a block such as "Recent posts", which are no entries."""
        pages = [
            e for e in self._documents.values() if e.refresh is None and "404" not in e.page.url
        ]
        sample = pages[:: 1 + len(pages) // _MOST_READ] if len(pages) > _FEWEST_ENTRIES else []
        counts = [self._links(each, self._content(each)) for each in sample]
        # The block may leave out the page that it stands on, and a few pages have none.
        rank = 1 + len(counts) // 5
        return +Counter({url: sorted(e[url] for e in counts)[rank] for url in set().union(*counts)})

    @cached_property
    def _links_to_404(self) -> bool:
        others = (each for file, each in self._documents.items() if not file.endswith("404.html"))
        return any("404.html" in link.href for each in others for link in each.references)

    def _continues(self, later: Document, first: Document) -> bool:
        """Whether a page holds what a later page does. The last may have just an untitled post."""
        has_its_title = later.title == first.title
        if has_its_title and self._is_list(later, 1, _DESCRIPTION, first):
            return True
        if not self._is_list(first, 1, _DESCRIPTION):
            return self._is_list(later, _FEWEST_ENTRIES, _DESCRIPTION, first)
        fewest = 0 if has_its_title and "/page/" in self._in_english(later) else 1
        return self._is_list(later, fewest, _DESCRIPTION, first)

    def _is_list(
        self, document: Document, fewest: int, description: int, first: Document | None = None
    ) -> bool:
        """Whether it names other pages by their titles, and says little that they do not."""
        content = self._content(document)
        linked = self._linked(document, content, self._on_every_page)
        if len(linked) < fewest:
            return False
        lines = plain_lines(content)
        places = {line: at for at, line in reversed(list(enumerate(lines)))}
        entries = sorted(
            (min(found), each.page.file)
            for each in linked
            if (found := [places[t] for t in self._titles(each.page.file) if t in places])
        )
        if len(entries) < fewest:
            return False
        end = entries[_MOST_READ][0] if entries[_MOST_READ:] else len(lines)
        most = _OWN_PHRASES + _FOR_EACH_ENTRY * len(entries[:_MOST_READ])
        if description and entries:  # each entry under a heading may have a summary of its own
            headings = set(plain_lines(" <p> ".join(_HEADING.findall(content))))
            most += description * (1 + sum(lines[at] in headings for at, _ in entries[:_MOST_READ]))
        own = set[int]().union(*map(phrases, lines[:end]))
        for file in (*([first.page.file] if first else ()), *(f for _, f in entries[:_MOST_READ])):
            if len(own) > most:
                own -= phrases(" ".join(plain_lines(decode(self._output.read(file)).text)))
        return len(own) <= most

    def _linked(self, document: Document, content: str, less: Counter[str]) -> list[Document]:
        """Return the pages that may be its entries: no page above it, and no later page."""
        ends, url = (self._at[e] for e in self._links(document, content) - less), document.page.url
        return [e for e in ends if not url.startswith(e.page.url) and not self.first_page(e)]

    def _content(self, document: Document) -> str:
        return main_content(decode(self._output.read(document.page.file)).text)

    def _links(self, document: Document, content: str) -> Counter[str]:
        """Count them by the URL of the page that they lead to."""
        hrefs = _HREF.findall(_SIDEBAR.sub("", content))
        ends = (self._locate(html.unescape(each), document.page.url) for each in hrefs)
        return Counter(filter(self._at.__contains__, ends))

    def _titles_of(self, file: str) -> Collection[str]:
        """Its heading, and its head's title with or without the site's name."""
        document = self._documents[file]
        parts = set(title_parts(document.title)) - self._site_names
        some = (document.heading, document.title, *parts)
        return {line for each in some for line in plain_lines(html.escape(each))}

    @cached_property
    def _site_names(self) -> set[str]:
        """The parts of a home page's title that many other titles have too."""
        titles = {each.title for each in self._documents.values()}
        uses = Counter(part for title in titles for part in set(title_parts(title)))
        homes = (each for file, each in self._documents.items() if _HOME.fullmatch(file))
        return {
            part for e in homes for part in title_parts(e.title) if uses[part] > _FEWEST_ENTRIES
        }


def _is_titled_as_a_later_page(document: Document, first: Document) -> bool:
    """Both "Blog" and "Blog, page 3 of 9" continue "Blog". "Weeknotes 3" is a post."""
    own, its = (_PAGE_NUMBER.sub("", each.title) for each in (document, first))
    return words(own) == words(its)


def _as_folder(url: str) -> str:
    """Hugo's `uglyURLs` put `/posts/` at `/posts.html`, and its feed and later pages below it."""
    return f"{url.removesuffix('.html')}/" if url.endswith(".html") else url


def _has_source(document: Document) -> bool:
    return any("_sources/" in each.href for each in document.references)
