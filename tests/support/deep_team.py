"""A team that also renames and moves sections and files.

A section's first word and a file's content are markers, as a page's is.
"""

import re

from support.deep_oracle import DeepOracle
from support.questions import is_obvious
from support.sites import prose
from support.team import Team
from support.visitor import Section, own_words
from support.writer import NAMES

SECTION = re.compile(r"## (\w+)\n((section\d+x).*)")
FILES = ["f/a.pdf", "f/b.pdf", "g/a.pdf", "g/c.pdf"]


class DeepTeam(Team):
    oracle_type = DeepOracle

    def play(self, steps):
        self.were_hidden = set()
        """What has been private, or has had a private copy, and so may be asked about."""
        self.link_files()
        super().play(steps)

    def link_files(self):
        """Each download has a page of its own for its link, so that branches do not conflict."""
        for letter, name in zip("pqrs", FILES, strict=True):
            link = f'<a href="/{name}">It</a>' * self.site.source(name).exists()
            self.site.write(f"{self.site.content}/{letter}.md", f"# Download {letter}\n\n{link}\n")

    def new_section(self):
        return f"## {self.heading()}\n{self.fresh('section')} {prose(self.fresh('s'), 8)}"

    def heading(self):
        return self.fresh_name("h")

    def new_text(self, body=None):
        return super().new_text(body) + ("" if body else f"\n{self.new_section()}\n")

    def any_edit(self):
        super().any_edit()
        edits = [self.add_section, self.rename_section, self.move_section, self.delete_section]
        self.random.choice([*edits, self.add_file, self.move_file, self.move_file])()
        self.link_files()

    def some_section(self):
        found = [
            (name, each) for name in self.files() for each in SECTION.finditer(self.text(name))
        ]
        found = [(name, each) for name, each in found if name in NAMES]
        return self.random.sample(found, min(1, len(found)))

    def add_section(self):
        for name in self.some(1):
            self.append_section(name, self.new_section())

    def append_section(self, name, section):
        heading, marker = section.split()[1:3]
        self.log.append(f"  put #{heading}, {marker} in {name}")
        self.put(name, f"{self.text(name)}\n{section}\n")

    def rename_section(self):
        for name, section in self.some_section():
            heading = self.heading()
            self.log.append(f"  rename #{section[1]} to #{heading}, {section[3]}")
            self.put(name, self.text(name).replace(section[1], heading))

    def delete_section(self):
        for name, section in self.some_section():
            self.log.append(f"  cut #{section[1]}, {section[3]} from {name}")
            self.put(name, self.text(name).replace(f"\n{section[0]}\n", ""))
            return section[0]
        return None

    def move_section(self):
        if section := self.delete_section():
            (name,) = self.some(1)
            self.append_section(name, section)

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

    def note_undeployed(self, pages):
        super().note_undeployed(pages)
        backlog = self.oracle.backlog
        files = [name for name in FILES if self.site.source(name).exists()]
        backlog.shown += ((f"/{name}", self.text(name)) for name in files)
        for page, name in self.markers().items():
            for part in self.text(name).split("\n## ")[1:]:
                heading, marker, *words = part.split()
                backlog.shown.append((f"#{heading}", marker))
                backlog.sections.append(
                    (Section(marker, own_words(" ".join([marker, *words]))), page)
                )

    def move_lost_file(self, offer, site):
        oracle = self.oracle
        markers = oracle.backlog.holders(offer.url)[-1:] or oracle.downloads.get(offer.url, ())
        for url, marker in site.files.items():
            if marker in markers:
                self.count_question("live file", offer.url, marker not in self.were_hidden)
                self.command("move", offer.url, url, *offer.options)
                return True
        return False

    def heed(self, offer, site):
        """Also say where a section went, if a build calls it lost while it is live."""
        if offer.url.endswith(".pdf"):
            return self.move_lost_file(offer, site)
        if "#" not in offer.url:
            return super().heed(offer, site)
        places = [*self.oracle.backlog.shown, *self.oracle.links.items()]
        name = offer.url.partition("#")[2]
        markers = {marker for link, marker in places if link.partition("#")[2] == name}
        for link, section in site.sections().items():
            if section.marker in markers:
                versions = self.oracle.versions(section.marker)
                self.count_question("live section", offer.url, is_obvious(versions, section.words))
                self.command("move", offer.url, link, *offer.options)
                return True
        return False
