"""A team whose site has what real ones have: templates, stubs, series, equal files and secrets.

A page that it hides loses its markers, so to the oracle it is deleted. No public file may have the
name or the text of anything private.
"""

from support.deep_team import FILES, DeepTeam
from support.oracle import FaultError
from support.shallow_team import ShallowTeam
from support.sites import prose
from support.visitor import SECRET
from support.writer import MARKER, NAMES, SETTINGS

FOOTER, NOTE = prose("commonfooter", 70), prose("commonnote", 25)
STUB = "This page is not written yet. Come back soon."


class LifelikeTeam(DeepTeam):
    settings = SETTINGS | {"sitemap": True}  # MkDocs' own lists the hidden pages

    def play(self, steps):
        self.site.write(f"{self.site.content}/about.md", f"# About\n\n{FOOTER}\n\n{NOTE}\n")
        super().play(steps)

    def paragraphs(self):
        return f"{super().paragraphs()} {FOOTER}"

    def new_section(self):
        return f"{super().new_section()} {NOTE}"

    def any_edit(self):
        super().any_edit()
        edits = [self.replace_look_alike] * 3 + [self.replace_section, self.hide_section]
        edits += [self.hide_page, self.change_secret, self.copy_file, self.hide_file]
        self.random.choice(edits)()
        self.link_files()

    # Look-alikes. No two of them ever have one file, where nothing could tell them apart.

    def replace_look_alike(self):
        """Delete a job ad, a stub or a namesake, and add the next."""
        fresh, own = self.fresh_name("n"), prose(self.fresh("w"), self.random.randint(4, 40))
        folder, name, body = self.random.choice(
            [
                ("jobs", fresh, f"{own}\n\n{prose('commonjob', self.random.choice([60, 300]))}"),
                ("stubs", f"{fresh}/faq", STUB),
                ("products", f"{fresh}/setup", f"{own} {FOOTER}"),
            ]
        )
        for old in self.files():
            if old.startswith(folder):
                self.remove(old)
        self.names.append(f"{folder}/{name}.md")
        self.put(self.names[-1], self.new_text(body))

    def replace_section(self):
        for name, section in self.some_section():
            self.log.append(f"  replace #{section[1]}, {section[3]}")
            self.put(name, self.text(name).replace(section[0], self.new_section()))

    # Secrets.

    def secrets(self, suffix):
        return sorted(self.site.source("").rglob(f"secret*{suffix}"))

    def write_hidden(self, text):
        secret = self.fresh_name("secret")
        self.log.append(f"  write {secret}.md")
        body = MARKER.sub(lambda found: f"was{found[0][3:]}", text.rpartition("---")[2])
        head = f"---\ntitle: Plan {secret}\nnoindex: true\n---"
        self.site.write(f"{self.site.content}/{secret}.md", f"{head}\n{body}")

    def hide_page(self):
        for name in self.some(1) if len({*self.files()} & {*NAMES}) > 2 else ():
            self.were_hidden.add(MARKER.search(self.text(name))[0])
            self.write_hidden(self.remove(name))

    def hide_section(self):
        if section := self.delete_section():
            self.write_hidden(section)

    def change_secret(self):
        for path in self.secrets("")[:1]:
            new = path.with_stem(self.fresh_name("secret"))
            self.log.append(f"  rename {path.name} to {new.name}")
            new.write_text(SECRET.sub(new.stem, path.read_text()))
            path.unlink()

    def copy_file(self):
        """Make a private copy of a download, and delete the download or edit an earlier copy."""
        for path in self.secrets(".pdf"):
            path.write_text(f"{path.read_text()} {path.stem}")
        for name in self.some_file(free=False):
            self.log.append(f"  copy {name} to members/")
            copy = f"{self.site.content}/members/{self.fresh_name('secret')}.pdf"
            self.site.write(copy, self.text(name))
            self.were_hidden.add(self.text(name))
            return name
        return None

    def hide_file(self):
        name = (
            self.copy_file()
            if self.random.randrange(2)
            else next(iter(self.some_file(free=False)), None)
        )
        if name in FILES:
            self.were_hidden.add(self.remove(name))

    def answer(self, offer, marker=None):
        if SECRET.search(offer.url):
            self.command("forget", offer.url, *offer.options)
        else:
            super().answer(offer, marker)

    def check(self, site):
        live = {path.stem for path in self.secrets("")}
        for path in site.output.rglob("*"):
            if path.is_file() and not SECRET.search(str(path.relative_to(site.output))):
                text = path.read_bytes().decode(errors="replace")
                if told := live.intersection(SECRET.findall(text)):
                    raise FaultError("leak", f"{path.name} has {min(told)}")
        # A hidden page counts as a new one, so the team's word on the old one may outlast it.
        self.oracle.unrecognisable |= self.were_hidden
        super().check(site)


class ShallowLifelikeTeam(LifelikeTeam, ShallowTeam):
    pass
