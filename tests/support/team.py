"""A team that works on a site at random, and a record of what its visitors have seen.

Each page holds a marker, which stays with it and which the code under test knows nothing of.
"""

import random
import re
from collections import Counter
from urllib.parse import unquote

from support.sites import MkDocs, prose

NAMES = ["a.md", "b.md", "c.md", "d.md", "e.md", "x/a.md", "x/b.md", "x/index.md"]
EDITS = [
    *("add", "edit", "retitle", "rename", "swap", "shift"),
    *("delete", "delete", "restore", "split", "change_setting"),
]
WORK_WITH_GIT = ["merge", "squash", "revert", "commit_unbuilt", "commit_unbuilt"]


SETTINGS = {
    "hosts": ["netlify"],
    "sitemap": False,
    "rules": {"link-broken": "off", "url-keywords": "off"},
}


class Team:
    settings = SETTINGS

    def __init__(self, site, seed):
        self.site, self.random = site, random.Random(seed)
        self.is_mkdocs = isinstance(site, MkDocs)
        self.serial, self.graveyard, self.log = 0, [], []
        self.counts = Counter()
        self.published = {}
        """The marker that a build of main last showed at each URL."""
        self.seen = {}
        """The same for builds of any branch."""
        self.retired, self.were_split = set(), set()
        self.cut_from = {}
        """For a part of a split page, that page's marker, and a word of the part's text."""
        self.on_branch = {}
        """The markers that builds of the current branch have shown, if that is not main."""
        self.told = ""
        """All that builds have said since the last check."""
        site.write(".gitattributes", "urls.lock merge=union\n")
        site.write("theme/main.html", "<!doctype html><title>T</title>{{ page.content }}")
        self.configure(flat=False)
        for _ in range(3):
            self.add()
        self.publish()

    def step(self):
        name = self.random.choice(["any_edit"] * len(EDITS) + WORK_WITH_GIT)
        self.log.append(name)
        getattr(self, name)()
        if name != "commit_unbuilt":
            self.publish()
        self.counts["steps"] += 1

    # What is in the working tree.

    def files(self):
        return [name for name in NAMES if self.site.source(name).exists()]

    def text(self, name):
        return self.site.source(name).read_text()

    def put(self, name, text):
        title = re.search(r"Title \w+", text)[0]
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
        names = [name for name in NAMES if (name in self.files()) != free]
        return self.random.sample(names, number) if len(names) >= number else []

    def fresh(self, word):
        self.serial += 1
        return f"{word}{self.serial}x"

    def new_text(self, body=None):
        title, body = f"The Title {self.fresh('t')}", body or self.paragraphs()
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
            self.site.configure(self.settings, theme=theme, use_directory_urls=not flat)
        else:
            url = "{slug}.html" if flat else "{slug}/"
            paths = {"ARTICLE_URL": url, "ARTICLE_SAVE_AS": url if flat else f"{url}index.html"}
            self.site.configure(
                self.settings, url=None, DELETE_OUTPUT_DIRECTORY=True, **paths, **BARE
            )

    # Edits.

    def add(self):
        for name in self.some(1, free=True):
            self.put(name, self.new_text())

    def edit(self):
        for name in self.some(1):
            self.put(name, f"{self.text(name)}\n{prose(self.fresh('w'), 6)}\n")

    def retitle(self):
        for name in self.some(1):
            self.put(name, re.sub(r"Title \w+", f"Title {self.fresh('t')}", self.text(name)))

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
        if len(self.files()) > 2:
            (name,) = self.some(1)
            self.graveyard.append((name, self.remove(name)))

    def restore(self):
        dead = [(n, text) for n, text in self.graveyard if marker_in(text) not in self.markers()]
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
        config = self.site.read(self.site.config_name)
        self.configure(flat=not re.search(r"urls: false|URL = '\{slug\}\.html", config))

    def any_edit(self):
        """One that can be made: a site with no free name cannot add a page."""
        length = len(self.log)
        while len(self.log) == length:
            name = self.random.choice(EDITS)
            getattr(self, name)()
        self.log.insert(length, f" {name}")
        self.counts[name] += 1

    # Work with git.

    def commit_unbuilt(self):
        """An edit on the web. Sometimes CI deploys it, but nobody commits that build's lock."""
        self.any_edit()
        self.site.commit()
        if self.random.random() < 0.5:
            self.log.append(" deploy")
            if self.build().code == 0:
                self.check()
            self.site.git("checkout", "-q", "--", ".")

    def merge(self, *options):
        self.site.git("checkout", "-qB", "work")
        for _ in range(self.random.randint(1, 3)):
            self.any_edit()
            self.settle()
            self.on_branch |= self.pages()
        self.on_branch = {}
        self.log.append(" back on main")
        told_on_branch = self.told
        self.site.git("checkout", "-q", "main")
        if self.random.random() < 0.6:
            self.any_edit()
            self.publish()
        self.told += told_on_branch
        self.try_git("merge", *(options or ["--no-ff", "--no-commit"]), "work")

    def squash(self):
        self.merge("--squash")

    def revert(self):
        commit = self.random.choice(["HEAD", "HEAD", "HEAD~1", "HEAD~2"])
        parents = self.site.git("rev-list", "--parents", "-1", commit, code=None)
        if parents.code == 0 and (number := len(parents.stdout.split()) - 1):
            self.try_git("revert", "--no-commit", *["-m1"] * (number > 1), commit)

    def try_git(self, *arguments):
        """The team gives up on a conflict, and on a result that has one page twice."""
        code = self.site.git(*arguments, code=None).code
        is_sound = not code and 0 < len(self.markers()) == len(self.files())
        self.log.append(f" git {' '.join(arguments)}: {'done' if is_sound else 'given up'}")
        self.counts[arguments[0]] += is_sound
        self.site.commit() if is_sound else self.site.git("reset", "-q", "--hard")

    # Building, answering questions, and checking.

    def run_build(self):
        return self.site.build(code=None)

    def build(self):
        result = self.run_build()
        self.counts["builds"] += 1
        self.log += (
            f"    {line}"
            for line in result.text.splitlines()
            if "/" in line[:99] and "Building" not in line
        )
        self.told += result.text
        return result

    def settle(self):
        """Build, and answer each question truthfully, until the build passes. Then commit."""
        for _ in range(10):
            result = self.build()
            if result.code == 0:
                self.seen |= self.pages()
                return self.site.commit()
            lost = re.findall(r"urlhygiene (?:retire|move) (/\S*)", result.text)
            assert lost, result
            self.answer(lost[0])
        raise AssertionError("the questions do not end")

    def answer(self, url):
        marker = self.on_branch.get(url) or self.published.get(url) or self.seen.get(url)
        name = self.markers().get(marker)
        self.counts["questions", "page exists" if name else "page gone"] += 1
        self.log.append(f"  answer {url} {marker} {name}")
        if name:
            result = self.site.cli("move", url, f"{self.site.content}/{name}")
        else:
            result = self.site.cli("retire", url)
            self.retired.update(re.findall(r"(/\S*) -> 410", result.text), [marker])
        self.told += result.text

    def publish(self):
        self.settle()
        self.check()

    def pages(self):
        found = {}
        for file in self.site.output.rglob("*.html"):
            if marker := marker_in(file.read_text()):
                found[f"/{file.relative_to(self.site.output)}".removesuffix("index.html")] = marker
        return found

    def is_rejoined(self, part, shown):
        whole, word = self.cut_from.get(part, ("", ""))
        return whole == shown and word in self.text(self.markers()[whole])

    def check(self):
        pages, rules = self.pages(), self.site.html("/_redirects")
        redirects = {
            unquote(old): None if status == "410" else new
            for old, new, status in re.findall(r"^(/\S*) (\S+) (\d+)", rules, re.MULTILINE)
        }
        for url, marker in list(self.published.items()):
            target = url if url in pages else redirects.get(url, url)
            if pages.get(target) == marker:
                self.counts["live" if url in pages else "one hop"] += 1
            elif url not in pages and self.is_rejoined(marker, pages.get(target)):
                self.counts["one hop to the page that it was cut from"] += 1
                del self.published[url]
            elif target is None:
                assert {url, marker} & self.retired, f"{url} is gone, and nobody said so"
                self.counts["gone"] += 1
            else:
                # A branch may have had the other URL style when it was told.
                stem = re.escape(url.removesuffix(".html").removesuffix("/"))
                spelled = rf"{stem}(/|\.html)" if url in pages else re.escape(url)
                said = (
                    spelled
                    + "( belonged to| was a redirect| was recorded for both|.* came and went)"
                )
                assert re.search(said, self.told), (
                    f"{url} showed {marker}, and now {pages.get(target)}"
                )
                self.counts["reported"] += 1
                del self.published[url]
        self.published |= pages
        self.told = ""


BARE = dict.fromkeys(["CATEGORY_SAVE_AS", "AUTHOR_SAVE_AS"], "") | {"DIRECT_TEMPLATES": []}


def marker_in(text):
    found = re.search(r"marker\d+x", text)
    return found and found[0]
