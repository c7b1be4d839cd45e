"""The shortcuts through thousands of commits give what reading each one gives."""

import random
from unittest.mock import patch

import pytest
from support.in_process import InProcessMkDocs
from support.sites import prose

from urlhygiene.matching.sections.trail import RECENT_STEPS
from urlhygiene.past.git import plain_edits, reach
from urlhygiene.past.git.reader import GitReader
from urlhygiene.support.git import Repository

NOTES = ".git/urlhygiene-plain-edits.json"


class Writers:
    """Long runs of edits to paragraphs, each after something that has to be noticed."""

    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0
        self.pages = {f"docs/{self.word()}.md": self.page() for _ in range(4)}

    def word(self):
        self.count += 1
        return f"word{self.count}x"

    def page(self):
        return [self.word(), [[self.word(), prose(self.word(), 20)] for _ in range(7)]]

    def texts(self, *names):
        return {
            name: f"---\ntitle: {title}\n---\n" + "".join(f"## {h}\n\n{t}\n\n" for h, t in parts)
            for name in names
            for title, parts in [self.pages[name]]
        }

    def edit(self):
        names = self.random.sample(sorted(self.pages), self.random.randint(1, 2))
        for name in names:
            self.random.choice(self.pages[name][1])[1] = prose(self.word(), 20)
        return self.texts(*names)

    def event(self):
        name, other = self.random.sample(sorted(self.pages), 2)
        page, word, before = self.pages[name], self.word(), self.texts(name)
        kind = self.random.choice(["title", "heading", "rename", "section", "swap", "download"])
        if kind == "title":
            old, page[0] = page[0], word
            yield self.texts(name)
            page[0] = self.random.choice([old, word])
        elif kind == "heading":
            page[1][0][0] = word
        elif kind == "rename":
            self.pages[f"docs/{word}.md"] = self.pages.pop(name)
            yield {name: None, **self.texts(f"docs/{word}.md")}
            return
        elif kind == "section":
            cut = page[1].pop()
            yield self.texts(name)
            yield from (self.edit() for _ in range(self.random.choice([3, 2 * RECENT_STEPS])))
            self.pages[other][1].append(cut)
        elif kind == "swap":
            self.pages[name], self.pages[other] = self.pages[other], page
        else:
            yield {f"docs/{word}.pdf": word}
            yield {name: f"{before[name]}[A file]({word}.pdf)\n"}
            yield before
            yield from (self.edit() for _ in range(2 * RECENT_STEPS))
            yield {f"docs/{word}.pdf": None}
        yield self.texts(name, other)

    def commits(self):
        for _ in range(2):
            yield from self.event()
            yield from (self.edit() for _ in range(RECENT_STEPS + self.random.randint(5, 60)))


@pytest.fixture
def docs(tmp_path):
    return InProcessMkDocs(tmp_path / "site")


def start(docs, seed):
    writers = Writers(seed)
    for name, text in writers.texts(*writers.pages).items():
        docs.write(name, text)
    docs.publish()
    return writers


def outcome(docs):
    result = docs.build(code=None)
    said = [line for line in result.stdout.splitlines() if "built in" not in line]
    found = result.code, said, docs.lock
    docs.git("checkout", "-q", "urls.lock")
    return found


@pytest.mark.parametrize("seed", range(6))
def test_folding_plain_edits_changes_no_result(docs, seed):
    writers = start(docs, seed)
    for changes in (writers.commits(), (writers.edit() for _ in range(3)), writers.commits()):
        docs.commit_each(changes)
        with patch.object(reach, "folded", GitReader.commits):
            expected = outcome(docs)
        assert outcome(docs) == expected
        assert (docs.root / NOTES).exists()


def test_a_run_is_read_once_and_its_notes_can_be_damaged(docs):
    writers = start(docs, 0)
    docs.commit_each(writers.edit() for _ in range(10 * RECENT_STEPS))
    expected = outcome(docs)
    docs.commit_each([writers.edit()])
    with patch.object(plain_edits, "_is_plain", wraps=plain_edits._is_plain) as asked:
        assert outcome(docs) == expected
    assert asked.call_count < 2 * RECENT_STEPS
    docs.write(NOTES, b"\xff[")
    assert outcome(docs) == expected


@pytest.mark.parametrize(("seed", "files"), [(0, 5), (0, 150), (1, 40)])
def test_the_dates_of_files_are_those_of_their_last_commits(docs, seed, files):
    chance = random.Random(seed)
    names = [f"docs/{n}.md" for n in range(files)] + ["docs/caf\u00e9.md"] * seed
    edited = [*chance.sample(names, len(names)), *chance.choices(names[:3], k=300)]
    docs.commit()
    docs.commit_each({name: str(number)} for number, name in enumerate(edited))
    dates = docs.git("log", "--reverse", "--format=%cI", "HEAD").stdout.split()[1:]
    found = Repository(docs.root).last_changed("docs", names)
    assert {name: found[name] for name in names} == dict(zip(edited, dates, strict=True))
