"""What follows the user's answer to a build that has stopped, and a change of mind."""

import re

import pytest
from support.sections import text
from support.sites import URL, prose

OLD = ("/a/", "/first-title/")


@pytest.fixture
def docs(mkdocs):
    """A page was written anew in another file, and `move` has said so."""
    mkdocs.page("a.md", "First Title", prose("a"))
    mkdocs.page("c.md", body=prose("c"))
    mkdocs.publish()
    mkdocs.source("a.md").unlink()
    mkdocs.page("b.md", body=prose("b"))
    mkdocs.cli("move", "/first-title/", "docs/b.md")
    return mkdocs


def test_one_move_settles_a_rewrite(docs):
    assert "no findings" in docs.build()
    docs.assert_answers(dict.fromkeys(OLD, "/b/"))


def test_the_target_is_followed_though_no_build_has_saved_it(docs, tmp_path):
    docs.rename("b.md", "d.md")
    docs.page("b.md", body=prose("other"))
    docs.commit()
    docs.clone(tmp_path / "shallow", "--depth=1")
    docs.build()
    docs.assert_answers(dict.fromkeys(OLD, "/d/"))


def test_a_corrected_move_takes_all_the_urls(docs):
    docs.publish()
    docs.cli("move", "/first-title/", "docs/c.md")
    docs.build()
    docs.assert_answers(dict.fromkeys(OLD, "/c/"))


def test_a_rewrite_that_is_dropped_before_any_commit(docs):
    docs.build()
    docs.source("b.md").unlink()
    docs.git("checkout", "docs")
    assert "no findings" in docs.build()
    docs.assert_answers({"/a/": "/first-title/"})


def test_a_restored_post_takes_back_its_urls_and_its_feed_id(pelican):
    def ids():
        return re.findall(r"<id>tag:.*:(/.*?)</id>", pelican.html("/all.xml").replace("><", ">\n<"))

    pelican.configure(FEED_ALL_ATOM="all.xml")
    for title in ("First Title", "Second Title"):
        pelican.page("a.md", title, prose("a"))
        pelican.publish()
    pelican.source("a.md").unlink()
    pelican.page("b.md", "Other Words", prose("b"))
    pelican.cli("move", "/second-title/", "content/b.md")
    pelican.publish()
    assert ids() == ["/first-title/"]
    pelican.page("a.md", "Second Title", prose("a"))
    pelican.build()
    assert sorted(ids()) == ["/first-title/", "/other-words/"]
    pelican.assert_answers({"/first-title/": "/second-title/"})


def test_a_merged_pages_id_that_its_new_page_had_is_named(mkdocs):
    mkdocs.page("faq.md", body=text(Example="f"))
    mkdocs.page("tips.md", body=text(Keys="k", Example="t"))
    mkdocs.publish()
    mkdocs.source("tips.md").unlink()
    mkdocs.page("faq.md", body=text(Example="f") + text(Keys="k", Example="t"))
    mkdocs.cli("move", "/tips/", "docs/faq.md")
    assert "The old one is at /faq/#example_1" in mkdocs.build()


@pytest.mark.parametrize("new", ["/old/manual.pdf", "docs/old/manual.pdf"])
def test_a_download_is_sent_to_a_file_that_no_page_links_to(mkdocs, new):
    mkdocs.page("a.md", body="[Manual](manual.pdf)")
    mkdocs.write("docs/manual.pdf", "text")
    mkdocs.publish()
    mkdocs.page("a.md", body="No link.")
    mkdocs.rename("manual.pdf", "old/manual.pdf")
    assert "urlhygiene move /manual.pdf /old/manual.pdf" in mkdocs.build()
    mkdocs.cli("move", "/manual.pdf", new)
    assert "no findings" in mkdocs.build()
    mkdocs.assert_answers({"/manual.pdf": "/old/manual.pdf"})


def test_under_apply_a_wrong_target_is_caught_and_leaves_no_trace(rendered):
    rendered.write("hugo.toml", f"baseURL = '{URL}/'")
    rendered.page("a.md", "A", prose("a"))
    rendered.publish()
    rendered.source("a.md").unlink()
    rendered.page("b.md", "B", prose("b"))
    assert "Give the URL" in rendered.cli("move", "/a/", "sources/b.md", code=2)
    rendered.cli("move", f"{URL}/a/", f"{URL}/typo/")
    assert "/a/ leads to /typo/, which" in rendered.build(code=1)
    rendered.cli("move", "/a/", "/b/")
    assert "no findings" in rendered.build()
    assert "typo" not in rendered.lock


def test_a_lost_target_is_one_question_for_all_that_leads_to_it(docs):
    docs.publish()
    docs.source("b.md").unlink()
    result = docs.build(code=1)
    assert "/b/ was published" in result
    assert "[redirect]" not in result
    docs.cli("retire", "/b/")
    assert "no findings" in docs.build()
    docs.assert_answers(dict.fromkeys([*OLD, "/b/"], 410))


def test_a_page_that_was_sent_to_a_section_leads_to_the_top_once_that_is_retired(docs):
    docs.page("c.md", body=text(Intro="c", Keys="k"))
    docs.cli("move", "/first-title/", "docs/c.md#keys")
    docs.publish()
    docs.page("c.md", body=text(Intro="c"))
    assert "urlhygiene retire '/c/#keys'" in docs.build()
    docs.cli("retire", "/c/#keys")
    assert "no findings" in docs.build()
    docs.assert_answers(dict.fromkeys(OLD, "/c/"))


def test_a_merged_page_is_offered_the_heading_that_was_its_title(mkdocs):
    mkdocs.page("faq.md", body=text(Example="f"))
    mkdocs.page("tips.md", body=f"# Tips\n\nRead on.\n\n{text(Keys='k', Mice='m')}")
    mkdocs.publish()
    mkdocs.source("tips.md").unlink()
    parts = text(Keys="k", Mice="m").replace("## ", "### ")
    mkdocs.page("faq.md", body=f"{text(Example='f')}## Tips\n\nRead on.\n\n{parts}")
    assert "urlhygiene move /tips/ 'docs/faq.md#tips'" in mkdocs.build(code=1)


def test_the_sections_of_a_page_that_is_sent_to_the_taker_of_its_url_are_named(mkdocs):
    mkdocs.publish()
    mkdocs.page("e.md", "First Title", prose("a") + "\n\n" + text(Keys="k"))
    mkdocs.publish()
    mkdocs.source("e.md").unlink()
    mkdocs.page("secret.md", "Plan", prose("a") + "\n\n" + text(Keys="k"), noindex=True)
    mkdocs.commit()
    mkdocs.page("e.md", "First Title", prose("a"))
    mkdocs.cli("move", "/first-title/", "docs/e.md")
    assert "/first-title/#keys was published" in mkdocs.build()


def test_a_page_that_was_sent_to_a_section_stays_with_it_when_its_id_is_used_again(docs):
    docs.page("c.md", body=text(Intro="c", Setup="s"))
    docs.cli("move", "/first-title/", "docs/c.md#setup")
    docs.cli("move", "/typed/", "docs/c.md#setup", "--add")
    for sections in ({"Setup": "s"}, {"Proxy": "s"}, {"Proxy": "s", "Setup": "other"}):
        docs.page("c.md", body=text(Intro="c", **sections))
        docs.publish()
    docs.assert_answers(dict.fromkeys([*OLD, "/typed/"], "/c/#proxy"))


def test_retire_names_the_anchors_that_were_forwarded_to_its_page(mkdocs):
    for keys, more in (({"Keys": "k"}, {}), ({}, {"Keys": "k"})):
        mkdocs.page("a.md", body=text(Intro="i", **keys))
        mkdocs.page("b.md", body=text(More="m", **more))
        mkdocs.publish()
    mkdocs.source("b.md").unlink()
    assert "/a/#keys is gone" in mkdocs.cli("retire", "/b/")


def test_a_page_that_was_sent_to_a_section_heeds_a_corrected_word_on_that(docs):
    docs.page("c.md", body=text(Intro="c", Setup="s"))
    docs.cli("move", "/first-title/", "docs/c.md#setup")
    docs.publish()
    docs.page("c.md", body=text(Intro="c"))
    docs.publish()
    for name, url in (("index.md", "/"), ("b.md", "/b/")):
        docs.cli("move", "/c/#setup", f"docs/{name}")
        docs.publish()
        docs.assert_answers(dict.fromkeys(OLD, url))


def test_a_page_that_was_sent_to_a_section_does_not_follow_it_behind_a_password(docs):
    docs.write("docs/_headers", "/staff/*\n  Basic-Auth: a:b")
    docs.page("c.md", body=text(Intro="c", Setup="s"))
    docs.cli("move", "/first-title/", "docs/c.md#setup")
    docs.cli("move", "/typed/", "docs/c.md#setup", "--add")
    docs.publish()
    docs.page("c.md", body=text(Intro="c"))
    docs.page("staff/plan.md", body=text(Setup="s"))
    docs.commit()
    docs.build()
    assert "staff" not in docs.html("/_redirects")


def test_a_move_of_a_url_that_two_pages_have_had_since_the_last_commit(mkdocs):
    mkdocs.page("x.md", body=prose("q"))
    mkdocs.page("b.md", body=prose("b"))
    mkdocs.publish()
    mkdocs.rename("x.md", "q.md")
    mkdocs.page("x.md", body=prose("p"))
    mkdocs.build()
    mkdocs.rename("x.md", "p.md")
    mkdocs.build()
    mkdocs.cli("move", "/x/", "docs/b.md")
    mkdocs.build()
    mkdocs.assert_answers({"/x/": "/b/"})


def test_retire_names_the_urls_that_were_moved_to_its_page(docs):
    docs.publish()
    docs.source("b.md").unlink()
    assert "/first-title/ -> 410 Gone" in docs.cli("retire", "/b/")


def test_a_copy_that_is_translated_in_its_file_is_offered(mkdocs):
    for name in ("en", "de"):
        mkdocs.page(f"{name}/a.md", "Wren", text(Intro="i", Setup="s"))
    mkdocs.publish()
    mkdocs.page("de/a.md", "Zaunkoenig", text(Anfang="a"))
    offered = re.findall(r"move /de/wren/ (.*)", mkdocs.build(code=1).text)
    assert offered == ["docs/en/a.md", "docs/de/a.md"]


def test_a_download_that_is_back_after_it_was_retired_unseen_is_followed(mkdocs):
    mkdocs.publish()
    mkdocs.cli("retire", "/a.pdf", "--add")
    for name in ("a.pdf", "b.pdf"):
        mkdocs.source("a.pdf").unlink(missing_ok=True)
        mkdocs.source(name).write_text("Prices")
        mkdocs.page("a.md", body=f"[It]({name})")
        mkdocs.publish()
    mkdocs.assert_answers({"/a.pdf": "/b.pdf"})


@pytest.mark.parametrize("old", ["/prices/", "/prices.html"])
def test_a_page_that_became_a_download_gets_a_refresh_page(mkdocs, old):
    mkdocs.configure(use_directory_urls=old.endswith("/"))
    mkdocs.page("prices.md", body=prose("prices"))
    mkdocs.publish()
    mkdocs.source("prices.md").unlink()
    mkdocs.write("docs/list.pdf", "Prices")
    mkdocs.cli("move", old, "/list.pdf")
    mkdocs.build()
    mkdocs.assert_answers({old: "/list.pdf"})
    page = mkdocs.read(f"site{old}index.html" if old.endswith("/") else f"site{old}")
    assert 'http-equiv="refresh"' in page


def test_a_section_is_named_by_a_file_that_was_just_deleted(mkdocs):
    mkdocs.page("a.md", body=text(Mice="m"))
    mkdocs.page("b.md", body=text(Keys="k"))
    mkdocs.publish()
    mkdocs.source("b.md").unlink()
    assert "/b/#keys -> docs/a.md#mice" in mkdocs.cli("move", "docs/b.md#keys", "docs/a.md#mice")
