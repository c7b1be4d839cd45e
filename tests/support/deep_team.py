"""A team that also renames and moves sections and files, and a record of their old links.

A section's first word and a file's content are markers, as a page's is.
"""

import re
from urllib.parse import urljoin

import lxml.html

from support.sites import prose
from support.team import Team

SECTION = re.compile(r"## (\w+)\n((section\d+x).*)")
FILES = ["f/a.pdf", "f/b.pdf", "g/a.pdf", "g/c.pdf"]


class DeepTeam(Team):
    def __init__(self, site, seed):
        self.page_of_link = {}
        self.links, self.downloads = {}, {}
        """The marker that a build of main last showed at each deep link, and at each file."""
        super().__init__(site, seed)

    def new_section(self):
        return f"## {self.heading()}\n{self.fresh('section')} {prose(self.fresh('s'), 8)}"

    def heading(self):
        return self.fresh("h").translate(str.maketrans("0123456789", "abcdefghij"))

    def new_text(self, body=None):
        return super().new_text(body) + ("" if body else f"\n{self.new_section()}\n")

    def any_edit(self):
        super().any_edit()
        edits = [self.add_section, self.rename_section, self.move_section, self.delete_section]
        self.random.choice([*edits, self.add_file, self.move_file, self.move_file])()

    def some_section(self):
        found = [
            (name, each) for name in self.files() for each in SECTION.finditer(self.text(name))
        ]
        return self.random.sample(found, min(1, len(found)))

    def add_section(self):
        for name in self.some(1):
            self.put(name, f"{self.text(name)}\n{self.new_section()}\n")

    def rename_section(self):
        for name, section in self.some_section():
            self.put(name, self.text(name).replace(section[1], self.heading()))

    def delete_section(self):
        for name, section in self.some_section():
            self.put(name, self.text(name).replace(f"\n{section[0]}\n", ""))
            return section[0]
        return None

    def move_section(self):
        if section := self.delete_section():
            (name,) = self.some(1)
            self.put(name, f"{self.text(name)}\n{section}\n")

    def some_file(self, *, free):
        names = [name for name in FILES if self.site.source(name).exists() != free]
        return self.random.sample(names, min(1, len(names)))

    def add_file(self):
        for name in self.some_file(free=True)[: self.random.randrange(2)]:
            self.log.append(f"  write {name}")
            self.site.write(f"{self.site.content}/{name}", self.fresh("file"))

    def move_file(self):
        for old, new in zip(self.some_file(free=False), self.some_file(free=True), strict=False):
            self.log.append(f"  move {old} to {new}")
            self.site.rename(old, new)

    def check(self):
        rules = self.site.html("/_redirects")
        redirects = dict(re.findall(r"^(/\S*) (\S+) 301", rules, re.MULTILINE))
        told, pages = self.told, self.pages()
        super().check()
        sections = {
            f"{url}#{heading.get('id')}": marker
            for url in pages
            for heading in self.site.select(url, "//h2")
            if (marker := self.marker_of(heading))
        }
        for link, marker in list(self.links.items()):
            url, _, name = link.partition("#")
            reached = self.follow(redirects.get(url, url), name, pages)
            assert reached in (marker, None), f"{link} showed {marker}, and now {reached}"
            if reached:
                self.counts["deep links that arrive"] += 1
                continue
            # Its page's URL is gone or shows another page, which the page's own check has seen.
            is_astray = pages.get(redirects.get(url, url)) != self.page_of_link[link]
            is_told = "[anchor-lost]" in told or (
                marker not in sections.values() and "[url-lost]" in told
            )
            was_told = f"#{name}\t-\tlost" in self.site.lock
            assert is_astray or is_told or was_told, f"{link} broke unnoticed"
            self.counts["deep links reported"] += 1
            del self.links[link]
        self.links |= sections
        self.page_of_link |= {link: pages[link.partition("#")[0]] for link in sections}

        files = {f"/{name}": self.text(name) for name in FILES if self.site.source(name).exists()}
        for url, content in self.downloads.items():
            if url not in files and content in files.values():
                assert files.get(redirects.get(url)) == content, f"{url} lost {content}"
                self.counts["files in one hop"] += 1
        self.downloads |= files

    def marker_of(self, heading):
        after = heading.getnext()
        found = re.match(r"section\d+x", after.text or "") if after is not None else None
        return found and found[0]

    def follow(self, url, name, pages):
        """The marker of the section that a browser ends at."""
        if url not in pages:
            return None
        for element in lxml.html.fromstring(self.site.html(url)).xpath("//*[@id=$name]", name=name):
            if element.get("data-moved") is not None:
                onward, _, name = urljoin(url, element.find("a").get("href")).partition("#")
                return next(
                    map(self.marker_of, self.site.select(onward, f"//h2[@id='{name}']")), None
                )
            return self.marker_of(element if element.tag == "h2" else element.getparent())
        return None
