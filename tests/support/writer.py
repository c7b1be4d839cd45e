"""Edits at random to a site's working tree.

A seed stands for a history, so a change to the draws from `random` changes what old seeds play.
"""

import os
import random
import re
from collections import Counter

from support.sites import URL, MkDocs, prose
from support.visitor import marker_in

MARKER = re.compile(r"(?:marker|section)\d+x")
"""Each is on the site once at most, or it would tell nothing."""
NAMES = ["a.md", "b.md", "c.md", "d.md", "e.md", "x/a.md", "x/b.md", "x/index.md"]
EDITS = [
    *("add", "edit", "retitle", "rename", "swap", "shift"),
    *("delete", "delete", "restore", "split", "change_setting"),
]
SETTINGS = {
    "hosts": ["netlify"],
    "sitemap": False,
    "rules": {"link-broken": "off", "url-keywords": "off"},
}
BARE = dict.fromkeys(["CATEGORY_SAVE_AS", "AUTHOR_SAVE_AS"], "") | {"DIRECT_TEMPLATES": []}


class Writer:
    settings, url = SETTINGS, URL

    def __init__(self, site, seed):
        self.site, self.random = site, random.Random(seed)
        self.is_mkdocs = isinstance(site, MkDocs)
        self.serial, self.graveyard, self.log = 0, [], []
        self.counts, self.names = Counter(), list(NAMES)
        self.titles = {}
        """The marker of the page that has had each title, by the title's last word."""
        self.were_split = set()
        self.cut_from = {}
        """For a part of a split page, that page's marker, and a word of the part's text."""

    # What is in the working tree.

    def files(self):
        folder = self.site.source("")
        return [name for name in self.names if os.path.lexists(f"{folder}/{name}")]

    def text(self, name):
        return self.site.source(name).read_text()

    def put(self, name, text):
        title = re.search(r"Title \w+", text)[0]
        self.titles[title.split()[1]] = marker_in(text)
        self.log.append(f"  write {name}: {marker_in(text)}, {title}")
        self.site.write(f"{self.site.content}/{name}", text)

    def remove(self, name):
        self.log.append(f"  remove {name}")
        text = self.text(name)
        self.site.source(name).unlink()
        return text

    def markers(self):
        return {marker_in(self.text(name)): name for name in self.files()}

    def some(self, number, *, free=False):
        files = self.files()
        names = [name for name in NAMES if (name in files) != free]
        return self.random.sample(names, number) if len(names) >= number else []

    def fresh(self, word):
        self.serial += 1
        return f"{word}{self.serial}x"

    def fresh_name(self, word):
        """With letters for digits, as titles that differ in digits alone are those of a series."""
        return self.fresh(word).translate(str.maketrans("0123456789", "abcdefghij"))

    def new_text(self, body=None):
        title, body = f"The Title {self.fresh_name('t')}", body or self.paragraphs()
        if self.is_mkdocs and self.random.random() < 0.4:
            head = f"# {title}"
        else:
            head = f"---\ntitle: {title}\ndate: 2024-03-05\n---"
        return f"{head}\n\n{self.fresh('marker')}\n\n{body}\n"

    def paragraphs(self):
        return "\n\n".join(prose(self.fresh("w"), 12) for _ in range(4))

    def configure(self, flat):
        if self.is_mkdocs:
            theme = {"name": None, "custom_dir": "theme"}
            self.site.configure(
                self.settings, url=self.url, theme=theme, use_directory_urls=not flat
            )
        else:
            url = "{slug}.html" if flat else "{slug}/"
            paths = {"ARTICLE_URL": url, "ARTICLE_SAVE_AS": url if flat else f"{url}index.html"}
            self.site.configure(
                self.settings, url=None, DELETE_OUTPUT_DIRECTORY=True, **paths, **BARE
            )

    def is_flat(self):
        config = self.site.read(self.site.config_name)
        return bool(re.search(r"urls: false|URL = '\{slug\}\.html", config))

    def urls_from_names(self):
        """Return the marker at each URL that comes from a file's name. No other can be reused."""
        ending = ".html" if self.is_flat() else "/"
        return {
            f"/{name}".replace("/index.md", "/").replace(".md", ending): marker_in(self.text(name))
            for name in self.files()
            if self.text(name).startswith("#") or (self.is_mkdocs and name.endswith("index.md"))
        }

    # Edits.

    def add(self):
        for name in self.some(1, free=True):
            self.put(name, self.new_text())

    def edit(self):
        for name in self.some(1):
            self.put(name, f"{self.text(name)}\n{prose(self.fresh('w'), 6)}\n")

    def retitle(self):
        for name in self.some(1):
            self.put(name, re.sub(r"Title \w+", f"Title {self.fresh_name('t')}", self.text(name)))

    def rename(self):
        for old, new in zip(self.some(1), self.some(1, free=True), strict=False):
            self.put(new, self.remove(old))

    def swap(self):
        names = self.some(2)
        for name, text in zip(names, [self.text(name) for name in reversed(names)], strict=True):
            self.put(name, text)

    def shift(self):
        """Each page moves on to the next name, and a new one takes the first."""
        taken, free = self.some(self.random.randint(1, 2)), self.some(1, free=True)
        if taken and free:
            texts = [self.new_text(), *map(self.text, taken)]
            for name, text in zip([*taken, *free], texts, strict=True):
                self.put(name, text)

    def delete(self):
        if len({*self.files()} & {*NAMES}) > 2:
            (name,) = self.some(1)
            self.graveyard.append((name, self.remove(name)))

    def restore(self):
        live = set(MARKER.findall("".join(map(self.text, self.files()))))
        dead = [(n, text) for n, text in self.graveyard if live.isdisjoint(MARKER.findall(text))]
        for name, text in self.random.sample(dead, min(1, len(dead))):
            for free in self.some(1, free=True) if name in self.files() else [name]:
                self.put(free, text)

    def split(self):
        """Into a hub with the page's title and marker, and two parts."""
        parts = self.some(2, free=True)
        long = [name for name in self.some(1) if self.text(name).count("\n\n") > 3]
        # After a revert, a second split would give the same text a second marker.
        whole = [name for name in long if marker_in(self.text(name)) not in self.were_split]
        for name in whole if parts else ():
            head, marker, *paragraphs = self.remove(name).strip().split("\n\n")
            self.were_split.add(marker)
            hub = self.random.choice(
                [each for each in [*self.some(1, free=True), name] if each not in parts]
            )
            self.put(hub, f"{head}\n\n{marker}\n\n{self.paragraphs()}\n")
            middle = len(paragraphs) // 2
            for part, half in zip(parts, (paragraphs[:middle], paragraphs[middle:]), strict=True):
                self.put(part, self.new_text("\n\n".join(half)))
                self.cut_from[marker_in(self.text(part))] = marker, half[0].split()[0]

    def change_setting(self):
        self.log.append("  toggle directory URLs")
        self.configure(flat=not self.is_flat())

    def any_edit(self):
        """One that can be made: a site with no free name cannot add a page."""
        length = len(self.log)
        while len(self.log) == length:
            name = self.random.choice(EDITS)
            getattr(self, name)()
        self.log.insert(length, f" {name}")
        self.counts[name] += 1
