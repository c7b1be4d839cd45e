"""Two branches change one section, file or page, and git keeps both sides of the lock."""

import pytest
from support.sections import forwards, kept_ids, text


@pytest.fixture
def docs(mkdocs):
    mkdocs.write(".gitattributes", "urls.lock merge=union\nurls.snapshot merge=union\n")
    mkdocs.page("a.md", body=text(Intro="i", Setup="s"))
    mkdocs.page("b.md", body=text(More="m"))
    mkdocs.write("docs/a.pdf", "one")
    mkdocs.publish()
    mkdocs.git("checkout", "-qb", "work")
    return mkdocs


def merge(site, tmp_path, *, sources_of="main"):
    """End in a clone of depth 1 of the merge, which has one side's sources."""
    site.git("merge", "--no-commit", "work", code=None)
    site.git("rm", "-qrf", "docs")
    site.git("checkout", sources_of, "--", "docs")
    site.commit()
    site.clone(tmp_path / "shallow", "--depth=1")


@pytest.mark.parametrize("kept", ["main", "work"])
def test_a_section_goes_to_whichever_of_its_two_new_places_is_kept(docs, tmp_path, kept):
    docs.page("a.md", body=text(Intro="i"))
    docs.page("b.md", body=text(More="m", Start="s"))
    docs.publish()
    docs.git("checkout", "-q", "main")
    docs.page("a.md", body=text(Intro="i", Install="s"))
    docs.publish()
    merge(docs, tmp_path, sources_of=kept)
    assert "no findings" in docs.build()
    if kept == "main":
        assert kept_ids(docs, "/a/") == {"setup": "install"}
    else:
        assert forwards(docs, "/a/") == dict.fromkeys(["install", "setup"], "/b/#start")


def test_a_heading_that_came_back_on_one_branch_and_left_on_the_other(docs, tmp_path):
    for heading in ("Start", "Setup"):
        docs.page("a.md", body=text(Intro="i", **{heading: "s"}))
        docs.publish()
    docs.git("checkout", "-q", "main")
    docs.page("a.md", body=text(Intro="i", Install="s"))
    docs.publish()
    merge(docs, tmp_path)
    docs.build()
    assert kept_ids(docs, "/a/")["setup"] == "install"


def test_an_old_url_follows_its_bytes_and_not_a_name_that_another_file_has(docs, tmp_path):
    docs.rename("a.pdf", "c.pdf")
    docs.page("index.md", body="[It](c.pdf)")
    docs.write("docs/z.pdf", "two")
    docs.publish()
    docs.git("checkout", "-q", "main")
    docs.rename("a.pdf", "z.pdf")
    docs.page("b.md", body=text(More="m") + "\n[It](z.pdf)")
    docs.publish()
    merge(docs, tmp_path, sources_of="work")
    docs.build()
    docs.assert_answers({"/a.pdf": "/c.pdf"})


def test_a_retirement_stands_though_another_branch_restored_the_page(docs, tmp_path):
    def retire():
        docs.source("b.md").unlink()
        docs.cli("retire", "/b/")
        docs.publish()

    retire()
    docs.page("b.md", body=text(More="m"))
    docs.publish()
    docs.git("checkout", "-q", "main")
    docs.page("c.md")
    retire()
    merge(docs, tmp_path)
    docs.build()
    docs.assert_answers({"/b/": 410})


def test_a_section_added_to_a_page_whose_url_the_other_branch_gave_away(docs):
    docs.rename("a.md", "c.md")
    docs.page("a.md", body=text(Other="o"))
    docs.publish()
    docs.git("checkout", "-q", "main")
    docs.page("a.md", body=text(Intro="i", Setup="s", Later="l"))
    docs.publish()
    docs.git("merge", "--no-commit", "work", code=None)
    docs.page("a.md", body=text(Other="o"))
    docs.page("c.md", body=text(Intro="i", Setup="s", Later="l"))
    docs.commit()
    docs.build()
    assert forwards(docs, "/a/")["later"] == "/c/#later"


def test_a_section_that_moved_early_on_a_long_branch_is_not_asked_about(docs):
    docs.page("c.md", body=text(Top="t", Draft="d"))
    docs.publish()
    docs.page("c.md", body=text(Top="t"))
    docs.page("d.md", body=text(Draft="d"))
    docs.publish()
    docs.page("e.md", body=text(Else="e"))
    assert "no findings" in docs.build()


def test_a_branch_renames_a_published_heading_of_a_page_that_it_has_restored(docs):
    docs.git("checkout", "-q", "main")
    docs.source("a.md").unlink()
    docs.cli("retire", "/a/")
    for name in "cde":
        docs.page(f"{name}.md", body=text(Part=name))
        docs.publish()
    docs.git("checkout", "-qB", "work")
    for heading in ("Setup", "Install"):
        docs.page("a.md", body=text(Intro="i", **{heading: "s"}))
        docs.publish()
    assert kept_ids(docs, "/a/") == {"setup": "install"}


@pytest.mark.parametrize("knows_the_taker", [False, True])
def test_a_branchs_move_of_a_url_that_main_has_given_to_another_page(mkdocs, knows_the_taker):
    def take_the_url():
        mkdocs.page("old.md", body=text(News="n"))
        mkdocs.publish()

    mkdocs.write(".gitattributes", "urls.lock merge=union\nurls.snapshot merge=union\n")
    mkdocs.page("old.md", body=text(Intro="i"))
    mkdocs.page("b.md", body=text(More="m"))
    mkdocs.publish()
    mkdocs.rename("old.md", "a.md")
    mkdocs.publish()
    if knows_the_taker:
        take_the_url()
        mkdocs.rename("old.md", "news.md")
    mkdocs.git("checkout", "-qb", "work")
    mkdocs.cli("move", "/old/", "docs/b.md")
    mkdocs.commit()
    mkdocs.git("checkout", "-q", "main")
    if not knows_the_taker:
        take_the_url()
    mkdocs.git("merge", "--no-commit", "work")
    if not knows_the_taker:
        mkdocs.rename("old.md", "news.md")
    for _ in range(2):
        mkdocs.publish()
        mkdocs.assert_answers({"/old/": "/b/" if knows_the_taker else "/news/"})


@pytest.mark.parametrize(("how", "name"), [("--no-ff", "b.md"), ("--squash", "c.md")])
def test_taking_one_side_of_a_conflict_undoes_no_decision_of_the_other(mkdocs, how, name):
    for title in ("Secret Plan", "Early News", "News"):
        mkdocs.page("a.md", title, text(Intro="i"))
        mkdocs.page("b.md", "More", text(More="m"))
        mkdocs.publish()
    mkdocs.git("checkout", "-qb", "work")
    mkdocs.page("b.md", "Even More", text(More="m"))
    mkdocs.publish()
    mkdocs.git("checkout", "-q", "main")
    mkdocs.cli("forget", "/secret-plan/")
    mkdocs.cli("move", "/early-news/", "docs/b.md")
    mkdocs.page(name, "Much More", text(More="m" if name == "b.md" else "c"))
    mkdocs.publish()
    mkdocs.git("merge", how, "--no-commit", "work", code=None)
    mkdocs.git("checkout", "work", "--", ".")
    mkdocs.commit()
    for _ in range(2):
        mkdocs.publish()
        mkdocs.assert_answers({"/secret-plan/": 404, "/early-news/": "/even-more/"})


@pytest.mark.parametrize(
    "decision", [("forget", "/early/"), ("retire", "/early/"), ("move", "/early/", "docs/b.md")]
)
def test_a_revert_counts_beside_other_work_and_can_itself_be_reverted(mkdocs, decision):
    decided = {"/early/": {"forget": 404, "retire": 410, "move": "/b/"}[decision[0]]}
    mkdocs.page("b.md", body=text(More="m"))
    for title in ("Early", "News"):
        mkdocs.page("a.md", title, text(Intro="i"))
        mkdocs.publish()
    mkdocs.cli(*decision)
    mkdocs.publish()
    mkdocs.git("checkout", "-qb", "work")
    mkdocs.page("c.md", body=text(Other="o"))
    mkdocs.publish()
    mkdocs.git("revert", "--no-edit", "main")
    mkdocs.git("checkout", "-q", "main")
    mkdocs.git("merge", "--squash", "work")
    mkdocs.commit()
    assert "back to an earlier line for /early/" in mkdocs.build()
    mkdocs.assert_answers({"/early/": "/news/"})
    mkdocs.git("checkout", "--", ".")
    mkdocs.git("revert", "--no-edit", "work")
    mkdocs.build()
    mkdocs.assert_answers(decided)
