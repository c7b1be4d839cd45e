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
from urlhygiene.record import copies, lock_format
from urlhygiene.record.model import Record
from urlhygiene.record.store import RecordFiles
from urlhygiene.record.targets import GONE, Anchor, ExternalTarget, PageTarget, UrlTarget
from urlhygiene.record.values import Holder, RecordedPage
from urlhygiene.site.owner import Owner, OwnerKind

RELEASED = (Path(__file__).parents[1] / "cases/format-1.lock").read_text(encoding="utf-8")
HEADER = "# urlhygiene history, format 1\n"


def load(folder, data):
    folder.write("urls.lock", data if isinstance(data, bytes) else data.encode())
    return RecordFiles(folder.root, "urls.lock")


def parse(text):
    versions = copies.by_version(lock_format.read(text, "urls.lock"), lock_format.format_of(text))
    return {name: copy.record for name, copy in versions.items()}


def rows(record):
    """Return each URL with its page's name, whether it is an alias, and its target."""
    return {
        (url, each.page and each.page.owner, each.is_alias, each.target)
        for url, each in record.entries.items()
    }


def row(url, owner=None, alias=False, target=None):
    return url, owner, alias, target


def record_of(*pages):
    holders = {page.url: Holder(f"{n:010x}") for n, page in enumerate(pages)}
    return Record().put(pages={f"{n:010x}": page for n, page in enumerate(pages)}, holders=holders)


def test_format_1_opens_whole():
    versions = parse(RELEASED)
    assert rows(versions[""]) == {
        row("/old/", Owner("docs/My Page.md")),
        row("/новый/", Owner("docs/My Page.md")),
        row("/?p=1", Owner("docs/My Page.md"), alias=True),
        row("/second/", Owner("docs/b.md")),
        row("/dead/", Owner("docs/dead.md"), target=GONE),
        row("/costs/", Owner("docs/costs.md"), target=PageTarget(Owner("docs/b.md"), "costs")),
        row("/forum/", alias=True, target=ExternalTarget("https://forum.example/")),
        row("/tag/py.html", Owner("py", OwnerKind.TAG)),
    }
    assert versions[""].latest(Owner("docs/My Page.md")) == "/новый/"
    record = versions[""]
    assert record.named(Owner("docs/b.md")).first == "/taken/"
    posts = record.named(Owner("py", OwnerKind.TAG)).posts
    assert [record.page(each).owner.name for each in posts] == ["docs/b.md", "docs/My Page.md"]
    assert rows(versions["1.0"]) == {row("/old/", Owner("docs/b.md", language="fr"))}
    assert parse(lock_format.dump(versions)) == versions


def test_format_2_opens_whole_and_keeps_the_lines_that_it_does_not_act_on():
    text = (Path(__file__).parents[1] / "cases/format-2.lock").read_text(encoding="utf-8")
    versions = parse(text)
    assert rows(versions[""]) == {
        row("/a/", Owner("docs/a.md")),
        row("/earlier/", Owner("docs/a.md"), target=GONE),
        row("/reinvent/", Owner("re:invent.md")),
        row("/backup/", Owner("docs/b~")),
        row("/feeds/py.atom.xml", Owner("tag/py/atom", OwnerKind.FEED)),
        row("/api/", Owner("api/index.html", OwnerKind.BUILT)),
    }
    assert versions[""].forgotten == {"/secret/"}
    assert versions[""].entries["/earlier/"].page.has_left
    assert set(versions[""].anchors) == {
        Anchor("/a/#old", UrlTarget("/a/#new")),
        Anchor("/a/#dropped"),
    }
    assert versions[""].named(Owner("docs/a.md")).first_date == "2024-03-05"
    assert versions[""].sites.first("https://new.example/") == "https://old.example/docs/"
    assert parse(lock_format.dump(versions)) == versions
    both = parse(f"{RELEASED}{text}/secret/ docs/a.md\n")[""]
    assert both.urls == versions[""].urls | parse(RELEASED)[""].urls


@pytest.mark.parametrize("text", [RELEASED, lock_format.dump(parse(RELEASED))], ids=["1", "3"])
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
def test_the_way_it_was_saved_makes_no_difference(folder, variant, text):
    clean, varied = load(folder, text).record, load(folder, variant(text)).record
    assert rows(varied) == rows(clean)
    assert {e.page and e.page.first for e in varied.entries.values()} == {
        e.page and e.page.first for e in clean.entries.values()
    }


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
        ("\n# urlhygiene history, format 4\n?\n", "urls.lock:2: is in format 4, from a newer"),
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
def test_any_record_survives_being_written(names):
    pages = (
        RecordedPage(Owner(urls.nfc(owner)), "/" + urls.escape(url), fate=GONE if is_gone else None)
        for url, owner, is_gone in names
    )
    record = record_of(*pages).pruned()
    assert parse(lock_format.dump({"": record}))[""] == record


@given(st.lists(st.text() | st.text("/a.%=#?- \tfirsto"), max_size=4))
def test_any_text_is_read_or_refused_by_line(lines):
    try:
        versions = parse(HEADER + "\n".join(lines))
    except UserError as error:
        refusal = str(error)
    else:
        refusal = "urls.lock:"
        assert parse(lock_format.dump(versions)) == versions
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
        file.save(record_of(RecordedPage(Owner("docs/new.md"), "/new/")))
    assert folder.read("urls.lock") == RELEASED
    assert [path.name for path in folder.root.iterdir()] == ["urls.lock"]


def test_a_save_keeps_what_another_process_saved_meanwhile(folder):
    one, other = load(folder, HEADER), load(folder, HEADER)
    one.save(parse(f"{HEADER}/a/ a.md")[""])
    other.save(parse(f"{HEADER}/b/ b.md")[""])
    assert RecordFiles(folder.root, "urls.lock").record.urls == {"/a/", "/b/"}
