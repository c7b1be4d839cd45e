"""A built site as a visitor finds it on Netlify, read from the output folder with no server.

The team puts a marker, such as `marker7x`, in each page, section and download. It stays with them
through every edit, and the code under test knows nothing of it.
"""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

import lxml.html

GONE = "410 Gone"
SECRET = re.compile(r"secret[a-j]+x")
"""Is in the name and the text of what is private."""
_RULE = re.compile(r"^(/\S*) +(\S+) +(\d+)(!?)", re.MULTILINE)


class Section(NamedTuple):
    marker: str
    words: frozenset


class Anchors(NamedTuple):
    sections: dict
    """The section under each heading, by the heading's id."""
    aliases: dict
    """The same for the other ids inside a heading."""
    forwarded: dict
    """The link that the page's script follows, for each id that has one."""


class Visitor:
    def __init__(self, output):
        self.output = output
        self.pages, self.files, self._html = {}, {}, {}
        """The marker at each URL."""
        for folder, _, names in os.walk(output):
            for name in names:
                url = f"{folder.removeprefix(str(output))}/{name}".removesuffix("index.html")
                if SECRET.search(url):
                    continue
                if name.endswith(".pdf"):
                    self.files[url] = Path(folder, name).read_text()
                elif name.endswith(".html"):
                    self._html[url] = Path(folder, name).read_text()
                    if marker := marker_in(self._html[url]):
                        self.pages[url] = marker
        self._rules = {}
        for old, new, status, force in _RULE.findall((output / "_redirects").read_text()):
            if force or not self.is_live(unquote(old)):
                self._rules.setdefault(unquote(old), (unquote(urlsplit(new).path), status))

    def is_live(self, url):
        return url in self.pages or url in self.files

    def landing(self, url):
        """Return the live URL that one 301 at most leads to, or `GONE`, or None."""
        if url not in self._rules:
            return url if self.is_live(url) else None
        target, status = self._rules[url]
        if status == "410":
            return GONE
        is_one_hop = status == "301" and self.is_live(target) and target not in self._rules
        return target if is_one_hop else None

    def marker_at(self, url):
        """Return the marker of the page or file that a URL leads to, or `GONE`, or None."""
        end = self.landing(url)
        return self.pages.get(end) or self.files.get(end) or end

    def sections(self):
        """Return the section at each deep link that the site shows."""
        return {
            f"{url}#{name}": section
            for url in self.pages
            for name, section in _anchors(self._html[url]).sections.items()
        }

    def section_at(self, link):
        """Return the section that a browser ends at, after one 301 and one script at most."""
        url, _, name = link.partition("#")
        url = self.landing(url)
        if url not in self.pages:
            return None
        anchors = _anchors(self._html[url])
        if name in anchors.forwarded:
            return self.sections().get(urljoin(url, anchors.forwarded[name]))
        return anchors.sections.get(name) or anchors.aliases.get(name)

    def top_at(self, link):
        """Return the words before the first heading, if that is where a browser ends."""
        url, _, name = link.partition("#")
        url = self.landing(url)
        if url in self.pages and name in (forwarded := _anchors(self._html[url]).forwarded):
            url = urljoin(url, forwarded[name])
        top = self._html[url].partition("<h2")[0] if url in self.pages else ""
        return frozenset(re.findall(r"\w+", top))


@lru_cache(maxsize=256)
def _anchors(html):
    page, found = lxml.html.fromstring(html), Anchors({}, {}, {})
    for note in page.xpath("//*[@data-moved]"):
        found.forwarded[note.get("id")] = note.find("a").get("href")
        note.drop_tree()
    for heading in page.xpath("//h1[@id] | //h2[@id]"):
        words = []
        for element in heading.itersiblings():
            if element.tag == "h2":
                break
            words += element.text_content().split()
        if words:
            found.sections[heading.get("id")] = section = Section(
                words[0], own_words(" ".join(words))
            )
            found.aliases.update(dict.fromkeys(heading.xpath(".//*/@id"), section))
    return found


def own_words(text):
    """Return the words of a text, but for those of the team's templates."""
    return frozenset(word for word in text.split() if not word.startswith("common"))


def marker_in(text):
    found = re.search(r"marker\d+x", text)
    return found and found[0]
