"""Renamed, moved and deleted files, with and without git."""

import pytest
from support.sites import prose

TEMPLATE = prose("boilerplate", 400)


@pytest.mark.parametrize("how", ["plain mv", "staged", "committed"])
def test_a_file_that_is_renamed_retitled_and_edited_is_followed_by_content(site, how):
    site.page("old.md", "Old Title", prose("wren") + "\n\n" + TEMPLATE)
    site.page("other.md", "Other Page", prose("gull") + "\n\n" + TEMPLATE)
    site.build()
    site.commit()
    site.source("old.md").unlink()
    site.page("new.md", "Quite Different", prose("wren", 55) + " more.\n\n" + TEMPLATE)
    site.page("decoy.md", "Decoy Page", prose("crow") + "\n\n" + TEMPLATE)
    if how != "plain mv":
        site.commit() if how == "committed" else site.git("add", "-A")
    result = site.build()
    assert f"{site.content}/old.md is now {site.content}/new.md" in result
    assert "% the same content" in result
    site.assert_answers({"/old-title/": "/quite-different/"})


def test_a_link_to_a_renamed_source_is_answered_with_its_new_name(mkdocs):
    mkdocs.page("usage.md", body=prose("usage"))
    mkdocs.page("help/faq.md", body="[Usage](../usage.md)")
    mkdocs.publish()
    mkdocs.rename("usage.md", "using.md")
    assert "For /using/, link to ../using.md." in mkdocs.build(code=1)


def test_a_shared_template_is_no_evidence(mkdocs):
    mkdocs.page("a.md", "Alpha", prose("wren", 10) + "\n\n" + TEMPLATE)
    mkdocs.page("b.md", "Beta", prose("gull", 10) + "\n\n" + TEMPLATE)
    mkdocs.build()
    mkdocs.commit()
    mkdocs.source("a.md").unlink()
    mkdocs.page("c.md", "Gamma", prose("crow", 10) + "\n\n" + TEMPLATE)
    result = mkdocs.build(code=1)
    assert "may have become" not in result
    assert "urlhygiene move /alpha/ <new page>" in result


def test_a_page_copied_twice_is_a_question(mkdocs):
    mkdocs.page("a.md", body=prose("wren"))
    mkdocs.build()
    mkdocs.commit()
    mkdocs.rename("a.md", "b.md")
    mkdocs.page("c.md", body=prose("wren"))
    assert "It may have become docs/b.md or docs/c.md." in mkdocs.build(code=1)


@pytest.mark.parametrize(
    ("old", "new", "title", "evidence", "answers"),
    [
        ("a.md", "b.md", "Some Title", "same URL", {"/some-title/": 200}),
        ("a.md", "a/index.md", None, "same URL", {"/a/": 200}),
        ("a.md", "x/a.md", "Some Title", "same title", {"/some-title/": "/x/some-title/"}),
    ],
)
def test_evidence_that_needs_no_old_text(mkdocs, old, new, title, evidence, answers):
    mkdocs.page(old, title)
    mkdocs.build()
    (mkdocs.root / "urls.snapshot").unlink()
    mkdocs.rename(old, new)
    assert evidence in mkdocs.build()
    mkdocs.assert_answers(answers)
    assert f"docs/{old}" not in mkdocs.lock


def test_an_unrelated_file_of_the_same_name_is_not_followed(mkdocs):
    mkdocs.page("x/notes.md", body="# Wrens\n\n" + prose("wren"))
    mkdocs.build()
    mkdocs.commit()
    mkdocs.source("x/notes.md").unlink()
    mkdocs.page("y/notes.md", body="# Crows\n\n" + prose("crow"))
    assert "[url-lost] /x/notes/" in mkdocs.build(code=1)


def test_a_folder_is_followed_as_a_whole_and_reported_in_one_line(mkdocs):
    names = ["index.md", "a.md", "overview.md", "deep/index.md", "deep/overview.md"]
    for name in names:
        mkdocs.page(f"guide/{name}")
    mkdocs.page("other/overview.md")
    mkdocs.build()
    mkdocs.rename("guide", "manual")
    result = mkdocs.build()
    assert "docs/guide/ -> docs/manual/  (folder moved, 5 pages: same file name)" in result
    assert result.text.count("->") == 1
    urls = ["", "a/", "overview/", "deep/", "deep/overview/"]
    mkdocs.assert_answers({f"/guide/{url}": f"/manual/{url}" for url in urls})


def test_a_change_of_case_redirects_on_nginx_and_gets_a_copy(mkdocs):
    mkdocs.configure({"rules": {"url-structure": "off"}})
    mkdocs.page("Setup.md")
    mkdocs.build()
    mkdocs.rename("Setup.md", "setup.md")
    mkdocs.build()
    with mkdocs.hosts() as (nginx, netlify):
        assert nginx.get("/Setup/") == (301, "/setup/")
        assert nginx.get("/setup/") == (200, None)
        assert netlify.rules == []
    assert 'http-equiv="refresh' not in mkdocs.html("/Setup/")
    assert "urlhygiene-copy-of" in mkdocs.html("/Setup/")


def test_a_post_that_fails_to_build_is_no_deletion(pelican):
    pelican.page("a.md", "Some Post")
    pelican.page("b.md", "Another Post")
    pelican.build()
    pelican.page("a.md", "Some Post", date="2024-13-45")
    result = pelican.build(code=1)
    assert "/some-post/ was published, and its source failed to build" in result
    assert "urlhygiene retire /some-post/" not in result


def test_a_page_that_becomes_a_draft_is_lost(pelican):
    pelican.page("a.md", "Some Post")
    pelican.build()
    pelican.page("a.md", "Some Post", status="draft")
    assert "its page is now a draft" in pelican.build(code=1)


def test_a_renamed_tag_follows_its_posts_and_a_dropped_one_is_a_warning(pelican):
    def publish(tag, more):
        pelican.page("a.md", "Post One", tags=[tag, "kept", *more])
        pelican.page("b.md", "Post Two", tags=[tag])
        return pelican.build()

    publish("py", ["dropped"])
    result = publish("python", [])
    assert "tag:py is now tag:python: same posts" in result
    assert "warning [url-lost] /tag/dropped.html" in result
    pelican.assert_answers({"/tag/py.html": "/tag/python.html"})


def test_two_branches_merge_by_keeping_both_sides(mkdocs):
    mkdocs.page("a.md", "First Title")
    mkdocs.build()
    mkdocs.commit()
    mkdocs.git("switch", "-qc", "rename")
    mkdocs.rename("a.md", "b.md")
    mkdocs.build()
    mkdocs.commit()
    mkdocs.git("switch", "-q", "main")
    mkdocs.page("a.md", "Second Title")
    mkdocs.build()
    mkdocs.commit()
    mkdocs.git("merge", "rename", code=1)
    conflicted = mkdocs.lock
    assert "urls.lock:" in (result := mkdocs.build(code=1))
    assert "merge conflict marker" in result
    assert mkdocs.lock == conflicted
    mkdocs.write("urls.lock", "\n".join(x for x in conflicted.split("\n") if x[:1] not in "<=>"))
    mkdocs.build()
    mkdocs.assert_answers({"/first-title/": "/second-title/", "/a/": "/second-title/"})


@pytest.mark.parametrize("committed", [False, True])
def test_files_that_shift_their_names_keep_their_urls(site, committed):
    for number, topic in enumerate(["wren", "gull"], 1):
        site.page(f"ch{number}.md", f"About {topic}s", prose(topic))
    site.build()
    site.commit()
    site.rename("ch2.md", "ch3.md")
    site.rename("ch1.md", "ch2.md")
    site.page("ch1.md", "About crows", prose("crow"))
    if committed:
        site.commit()
    assert f"{site.content}/ch1.md -> {site.content}/ch2.md" in site.build_strictly()
    assert "wren0" in site.html("/about-wrens/")
    assert "gull0" in site.html("/about-gulls/")
    site.commit()

    site.rename("ch3.md", "ch2.md")
    assert "its file now holds another page" in site.build(code=1)
    site.cli("retire", "/about-wrens/")
    site.build()
    site.assert_answers({"/about-wrens/": 410, "/about-gulls/": 200})


def test_swapped_titles_are_not_taken_for_swapped_files(mkdocs):
    for titles in (["Wren Page", "Gull Page"], ["Gull Page", "Wren Page"]):
        for name, title in zip("ab", titles, strict=True):
            mkdocs.page(f"{name}.md", title, prose(name))
        mkdocs.build()
        mkdocs.commit()
    mkdocs.assert_answers({"/wren-page/": "/a/", "/gull-page/": "/b/"})


def test_a_stock_title_is_no_evidence_against_git(mkdocs):
    mkdocs.page("billing/intro.md", "Getting Started", prose("wren"))
    mkdocs.build()
    mkdocs.commit()
    mkdocs.source("billing/intro.md").unlink()
    mkdocs.page("cluster/first.md", "Getting Started", prose("crow"))
    assert "It may have become docs/cluster/first.md" in mkdocs.build(code=1)
