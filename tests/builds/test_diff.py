"""`diff`, and `history` for other tools."""

import json

import lxml.html
import markdown
import pytest
from support.built_sites import Html
from support.sites import URL, prose

from urlhygiene.matching.changes import Change, Fate, Subject
from urlhygiene.reporting.differences import as_markdown


def changes(site, *arguments, code=0):
    found = json.loads(site.cli("diff", *arguments, "--format", "json", code=code).stdout)
    return {(each["kind"], each["old"], each["new"]) for each in found["changes"]}


def sections(**named):
    return "\n\n".join(f"## {heading}\n\n{prose(topic)}" for heading, topic in named.items())


@pytest.mark.parametrize("is_built", [False, True])
def test_each_kind_of_change_since_the_branch_left_main(mkdocs, is_built):
    mkdocs.page("a.md", "Earliest", prose("a"))
    mkdocs.publish()
    mkdocs.page("a.md", "Before", prose("a"))
    mkdocs.page("s.md", body=f"[x](f.pdf)\n\n{sections(Old='one', Dropped='two', Kept='three')}")
    mkdocs.page("retired.md", body=prose("r")), mkdocs.page("lost.md", body=prose("l"))
    mkdocs.write("docs/f.pdf", "%PDF")
    mkdocs.publish()
    mkdocs.git("checkout", "-qb", "work")
    mkdocs.git("checkout", "-q", "main")
    mkdocs.page("later.md")
    mkdocs.publish()
    mkdocs.git("checkout", "-q", "work")
    assert "no changes" in mkdocs.cli("diff")

    mkdocs.page("a.md", "Between", prose("a"))
    mkdocs.publish()
    mkdocs.page("a.md", "After", prose("a"))
    mkdocs.page("s.md", body=f"[x](g.pdf)\n\n{sections(New='one', Kept='three')}")
    mkdocs.rename("f.pdf", "g.pdf")
    mkdocs.page("new.md", body=sections(Fresh="n"))
    mkdocs.source("retired.md").unlink()
    mkdocs.cli("retire", "/retired/")
    if is_built:
        mkdocs.publish()
    expected = {
        ("moved", "/before/", "/after/"),
        ("moved", "/s/#old", "/s/#new"),
        ("moved", "/f.pdf", "/g.pdf"),
        ("lost", "/s/#dropped", None),
        ("gone", "/retired/", None),
        ("added", None, "/new/"),
    }
    before = mkdocs.snapshot()
    assert changes(mkdocs) == expected
    assert mkdocs.snapshot() == before
    assert changes(mkdocs, "main", code=1) == {*expected, ("lost", "/later/", None)}
    mkdocs.source("lost.md").unlink()
    table = mkdocs.cli("diff", "--format", "markdown", code=1).stdout
    assert "| **page lost** | `/lost/` |  | `docs/lost.md` |" in table


def test_a_commit_whose_history_was_behind_or_missing(site):
    site.configure(enabled=False)
    site.page("a.md", "The First Title", prose("a"))
    site.commit()
    site.configure()
    native = "/a/" if site.generator == "mkdocs" else "/the-first-title/"
    assert changes(site) == {("moved", native, "/first-title/")}
    site.publish()
    site.page("a.md", "Edited on the Web", prose("a"))
    site.page("b.md", "Added on the Web", prose("b"))
    site.commit()
    assert changes(site) == set()
    site.page("a.md", "Third Title", prose("a"))
    assert changes(site) == {("moved", "/edited-web/", "/third-title/")}


def test_a_url_that_another_page_takes_is_a_move(mkdocs):
    mkdocs.page("a.md", body=prose("a"))
    mkdocs.publish()
    mkdocs.rename("a.md", "b.md")
    mkdocs.page("a.md", body=prose("other"))
    assert changes(mkdocs) == {("moved", "/a/", "/b/"), ("added", None, "/a/")}


def test_feeds(pelican):
    pelican.page("a.md", "Post")
    pelican.publish()
    pelican.configure(FEED_ALL_ATOM="atom.xml")
    assert changes(pelican) == {("moved", "/feeds/all.atom.xml", "/atom.xml")}
    pelican.configure(FEED_ALL_ATOM=None)
    assert changes(pelican, code=1) == {("lost", "/feeds/all.atom.xml", None)}
    pelican.configure(url=None)
    assert changes(pelican) == set()


def test_a_site_that_apply_keeps(tmp_path):
    site = Html(tmp_path)
    site.put("a", "Alpha", {"One": prose("one"), "Two": prose("two")})
    site.publish()
    site.delete("a")
    site.put("b", "Alpha", {"One": prose("one"), "Second": prose("two")})
    site.build()
    assert changes(site) == {("moved", "/a/", "/b/"), ("moved", "/a/#two", "/b/#second")}


@pytest.mark.parametrize("ref", ["nothing", "HEAD~9", "main..HEAD", "HEAD:docs", "a b"])
def test_an_unknown_ref(mkdocs, ref):
    mkdocs.commit()
    assert "no commit, branch or tag" in mkdocs.cli("diff", ref, code=2)


@pytest.mark.parametrize(
    "text", ["/a|b`c\\|/", "<img src=x>&amp;", "[x](y) *z* _a_ @me #1", "`*a*|"]
)
def test_users_text_stays_text_in_markdown(text):
    table = as_markdown([Change(Fate.MOVED, Subject.PAGE, text, text, text)])
    cells = lxml.html.fromstring(markdown.markdown(table, extensions=["tables"])).xpath("//td")
    assert [cell.text_content() for cell in cells] == ["page moved", text, text, text]
    assert {each.tag for cell in cells for each in cell.iterdescendants()} == {"code"}


def test_a_long_table_is_cut_short():
    found = [Change(Fate.ADDED, Subject.PAGE, None, f"/{n}/", None) for n in range(500)]
    lines = as_markdown(found).split("\n")
    assert (len(lines), lines[-1][:12]) == (56, "And 450 more")


def test_history_gives_every_redirect_to_other_tools(mkdocs):
    rules = {"/dead/": "gone", "/v1/*": "https://old.example/*", "/café/#x": "/café/#y"}
    mkdocs.configure({"redirects": rules}, url=f"{URL}/d/")
    mkdocs.page("a,b.md", slug="café", body="## y")
    mkdocs.build(code=None)
    assert mkdocs.cli("history", "--format", "csv").stdout.splitlines() == [
        "old,new,status",
        "/d/a%2Cb/,/d/caf%C3%A9/,301",
        "/d/dead/,,410",
        "/d/v1/*,https://old.example/*,301",
    ]
    found = json.loads(mkdocs.cli("history", "--format", "json").stdout)
    assert found["redirects"][1] == {"old": "/d/dead/", "new": None, "status": 410}
    assert found["anchors"] == [{"old": "/d/caf%C3%A9/#x", "new": "/d/caf%C3%A9/#y"}]
