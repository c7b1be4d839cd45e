"""`urls.lock` opens whole however it was saved, and is never damaged."""

import errno
import os
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.record import format as lock_format
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.model import Entry, History
from urlhygiene.record.store import HistoryFile
from urlhygiene.record.target import GONE, ExternalTarget, PageTarget, UrlTarget
from urlhygiene.site.owner import Owner, OwnerKind

RELEASED = (Path(__file__).parents[1] / "cases/format-1.lock").read_text(encoding="utf-8")
HEADER = "# urlhygiene history, format 1\n"


def load(folder, data):
    folder.write("urls.lock", data if isinstance(data, bytes) else data.encode())
    return HistoryFile(folder.root, "urls.lock")


def test_format_1_opens_whole():
    versions = lock_format.parse(RELEASED, "urls.lock")
    assert set(versions[""].entries) == {
        Entry("/old/", Owner("docs/My Page.md")),
        Entry("/новый/", Owner("docs/My Page.md")),
        Entry("/?p=1", Owner("docs/My Page.md"), alias=True),
        Entry("/second/", Owner("docs/b.md")),
        Entry("/dead/", Owner("docs/dead.md"), target=GONE),
        Entry("/costs/", Owner("docs/costs.md"), target=PageTarget(Owner("docs/b.md"), "costs")),
        Entry("/forum/", alias=True, target=ExternalTarget("https://forum.example/")),
        Entry("/tag/py.html", Owner("py", OwnerKind.TAG)),
    }
    assert versions[""].latest(Owner("docs/My Page.md")) == "/новый/"
    assert versions[""].firsts[Owner("docs/b.md")] == "/taken/"
    assert versions[""].posts == {
        Owner("py", OwnerKind.TAG): (Owner("docs/b.md"), Owner("docs/My Page.md"))
    }
    assert versions["1.0"].entries == (Entry("/old/", Owner("docs/b.md", language="fr")),)
    assert sorted(lock_format.dump(versions).split("\n")) == sorted(
        RELEASED.replace("format 1", "format 2").split("\n")
    )


def test_format_2_opens_whole_and_keeps_the_lines_that_it_does_not_act_on():
    text = (Path(__file__).parents[1] / "cases/format-2.lock").read_text(encoding="utf-8")
    versions = lock_format.parse(text, "urls.lock")
    assert set(versions[""].entries) == {
        Entry("/a/", Owner("docs/a.md")),
        Entry("/earlier/", Owner("docs/a.md", superseded=2), target=GONE),
        Entry("/reinvent/", Owner("re:invent.md")),
        Entry("/backup/", Owner("docs/b~")),
        Entry("/feeds/py.atom.xml", Owner("tag/py/atom", OwnerKind.FEED)),
        Entry("/api/", Owner("api/index.html", OwnerKind.BUILT)),
    }
    assert versions[""].forgotten == {"/secret/"}
    assert versions[""].anchors == {Anchor("/a/#old", UrlTarget("/a/#new")), Anchor("/a/#dropped")}
    assert versions[""].dates == {"/a/": "2024-03-05"}
    assert versions[""].sites.first("https://new.example/") == "https://old.example/docs/"
    assert sorted(lock_format.dump(versions).split("\n")) == sorted(text.split("\n"))
    both = lock_format.parse(f"{RELEASED}{text}/secret/ docs/a.md\n", "urls.lock")[""]
    assert both.urls == versions[""].urls | lock_format.parse(RELEASED, "")[""].urls


@pytest.mark.parametrize(
    "variant",
    [
        lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n\n").replace("\t", "    ").encode(),
        lambda text: (text + text).encode(),
        lambda text: "\n".join(
            random.Random(1).sample(text.split("\n"), text.count("\n") + 1)
        ).encode(),
        lambda text: text.replace("й", "и\u0306").replace("docs/dead", "docs\\dead").encode(),
    ],
    ids=["BOM and CRLF", "UTF-16", "spaces", "doubled", "shuffled", "decomposed and backslash"],
)
def test_the_way_it_was_saved_makes_no_difference(folder, variant):
    clean, varied = load(folder, RELEASED).history, load(folder, variant(RELEASED)).history
    assert (set(varied.entries), varied.firsts) == (set(clean.entries), clean.firsts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "/a/ a.md\n=======\n", "urls.lock:3: has a merge conflict marker"),
        (HEADER + "/a/\n", "urls.lock:2: a line needs a URL, then the page"),
        (HEADER + "a/ a.md\n", "urls.lock:2: 'a/' is not a path"),
        (HEADER + "/a/ my page.md\n", "urls.lock:2: 'page.md' is not a note"),
        (HEADER + "/a/ -\n", "urls.lock:2: a URL with no owner"),
        (HEADER + "/../../x/ a.md\n", "urls.lock:2: '/../../x/' has a '.' or '..' segment"),
        (HEADER + "/a%0Ab/ a.md\n", "urls.lock:2: '/a%0Ab/' holds a control character"),
        (HEADER + "/a/ - to=//evil.example\n", "urls.lock:2: '//evil.example' is not a usable"),
        (HEADER + "/a/ - to=javascript:x\n", "urls.lock:2: 'javascript:x' is not a usable"),
        ("/a/ a.md\n", "urls.lock:1: the header is missing"),
        ("\n# urlhygiene history, format 3\n?\n", "urls.lock:2: is in format 3, from a newer"),
        (HEADER.encode() + b"/caf\xe9/ a.md\n", "urls.lock:2: is not UTF-8"),
    ],
)
def test_a_bad_line_is_named(folder, text, message):
    with pytest.raises(UserError) as error:
        load(folder, text)
    assert str(error.value).startswith(message)


words = st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"], exclude_characters="./\\"),
    min_size=1,
)


@given(st.lists(st.tuples(words, words, st.booleans()), unique_by=lambda row: row[0]))
def test_any_history_survives_being_written(rows):
    entries = [
        Entry("/" + urls.escape(u), Owner(urls.nfc(o)), target=GONE if g else None)
        for u, o, g in rows
    ]
    parsed = lock_format.parse(lock_format.dump({"": History(tuple(entries))}), "urls.lock")
    assert set(parsed.get("", History()).entries) == set(entries)


@given(st.lists(st.text() | st.text("/a.%=#?- \tfirsto"), max_size=4))
def test_any_text_is_read_or_refused_by_line(lines):
    try:
        versions = lock_format.parse(HEADER + "\n".join(lines), "urls.lock")
    except UserError as error:
        refusal = str(error)
    else:
        refusal = "urls.lock:"
        again = lock_format.parse(lock_format.dump(versions), "urls.lock")
        assert {v: set(h.entries) for v, h in again.items()} == {
            v: set(h.entries) for v, h in versions.items()
        }
    assert refusal.startswith("urls.lock:")


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), UserError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_full_disk_or_an_interruption_leaves_the_old_file(folder, monkeypatch, failure, raised):
    file = load(folder, RELEASED)

    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        file.save(History((Entry("/new/", Owner("docs/new.md")),)))
    assert folder.read("urls.lock") == RELEASED
    assert [path.name for path in folder.root.iterdir()] == ["urls.lock"]


def test_a_save_keeps_what_another_process_saved_meanwhile(folder):
    one, other = load(folder, HEADER), load(folder, HEADER)
    one.save(History((Entry("/a/", Owner("a.md")),)))
    other.save(History((Entry("/b/", Owner("b.md")),)))
    assert {e.url for e in HistoryFile(folder.root, "urls.lock").history.entries} == {"/a/", "/b/"}
