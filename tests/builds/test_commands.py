"""slug, plan, pin, move, retire and history."""

import pytest


def test_slug_uses_the_sites_settings(folder):
    assert folder.cli("slug", "The Guide to Hooks").stdout == "guide-hooks\n"
    assert folder.cli("slug", "--language", "de", "Die Größe ändern").stdout == "groesse-aendern\n"
    assert "no letter or digit" in folder.cli("slug", "🎉", code=1)
    folder.write("pelicanconf.py", 'URLHYGIENE = {"slugs": {"keep": ["to"]}}')
    assert folder.cli("slug", "The Guide to Hooks").stdout == "guide-to-hooks\n"


def test_a_command_outside_a_site_says_what_it_needs(folder):
    assert "there is no mkdocs.yml or pelicanconf.py here" in folder.cli("plan", code=2)


def test_plan_works_before_the_plugin_is_enabled_and_writes_nothing(site, folder):
    site.configure(enabled=False)
    site.page("the-big-idea.md", "The Big Idea")
    before = site.snapshot()
    result = folder.cli("plan", "-f", site.root / site.config_name)
    assert "The first build would move 1 page" in result
    assert "/the-big-idea/ -> /big-idea/" in result
    assert site.snapshot() == before


def test_plan_shows_what_would_be_added_and_lost(site):
    site.page("a.md", "Doomed Page")
    site.page("b.md", "Kept Page")
    site.build()
    site.source("a.md").unlink()
    site.page("c.md", "Brand New")
    result = site.cli("plan", code=1)
    assert "would move 0 pages, add 1 and lose 1" in result
    assert f"+ /brand-new/  ({site.content}/c.md)" in result
    assert "[url-lost] /doomed-page/" in result


def test_pin_before_the_first_build_keeps_the_generators_urls(site):
    site.page("the-big-idea.md", "The Big Idea")
    site.cli("pin", "--all")
    assert "moved" not in site.build()
    site.assert_answers({"/the-big-idea/": 200})


def test_pin_writes_the_published_slug_even_after_a_retitle(site):
    site.page("the-big-idea.md", "The Big Idea")
    site.build()
    site.page("the-big-idea.md", "Not Built Yet")
    assert "slug: big-idea" in site.cli("pin", f"{site.content}/the-big-idea.md")
    assert "left alone" in site.cli("pin", "the-big-idea.md")
    site.page("the-big-idea.md", "Not Built Yet")
    assert "slug: the-big-idea" in site.cli("pin", "--all", "--first")
    assert "Did you mean" in site.cli("pin", f"{site.content}/the-big-ideas.md", code=2)


@pytest.fixture
def bereaved(mkdocs):
    """A site that has lost guide/old.md, which had two URLs."""
    mkdocs.page("guide/old.md", "Old Title")
    mkdocs.page("plans.md", body="# Plans\n\n## Costs")
    mkdocs.build()
    mkdocs.source("guide/old.md").unlink()
    return mkdocs


@pytest.mark.parametrize(
    ("old", "new", "target"),
    [
        ("/guide/old-title/", "plans.md", "/plans/"),
        ("guide\\old.md", "/plans/#costs", "/plans/#costs"),
        ("docs/guide", "docs/plans.md#costs", "/plans/#costs"),
        (
            "https://site.example/guide/old",
            "https://forum.example/a?b=1",
            "https://forum.example/a?b=1",
        ),
    ],
)
def test_move_takes_all_of_a_pages_urls_along(bereaved, old, new, target):
    bereaved.cli("move", old, new)
    bereaved.page("plans.md", "The Price List", "## Costs")
    bereaved.build()
    target = target.replace("/plans/", "/price-list/")
    bereaved.assert_answers({"/guide/old/": target, "/guide/old-title/": target})
    assert "\\" not in bereaved.lock


def test_move_pairs_the_pages_of_two_folders(mkdocs):
    for folder in ("x", "y"):
        mkdocs.page(f"{folder}/a.md")
        mkdocs.page(f"{folder}/b.md")
    mkdocs.page("x/alone.md")
    mkdocs.build()
    for name in ("a", "b", "alone"):
        mkdocs.source(f"x/{name}.md").unlink()
    lock = mkdocs.lock
    for old, new in [("x", "docs/y/"), ("/x/", "/y/")]:
        mkdocs.write("urls.lock", lock)
        assert "docs/x/alone.md has no namesake" in mkdocs.cli("move", old, new, code=1)
        mkdocs.cli("retire", "/x/alone/")
        mkdocs.build()
        mkdocs.assert_answers({"/x/a/": "/y/a/", "/x/b/": "/y/b/", "/x/alone/": 410})


def test_a_retired_page_answers_410_until_it_is_restored(bereaved):
    bereaved.cli("retire", "/guide/old/")
    bereaved.build()
    bereaved.assert_answers({"/guide/old/": 410, "/guide/old-title/index.html": 410})
    assert "410 gone" in bereaved.cli("history", "/guide/old-title")
    bereaved.page("guide/old.md", "Old Title")
    bereaved.build()
    bereaved.assert_answers({"/guide/old/": "/guide/old-title/"})
    assert "gone" not in bereaved.lock


def test_a_wrong_move_is_refused_with_the_history_untouched(bereaved):
    before = bereaved.lock
    for arguments, message in [
        (["move", "/guide/olf/", "plans.md"], "Did you mean /guide/old/?"),
        (["move", "/guide/old/", "plan.md"], "no page of this site"),
        (["move", "/guide/old/", "/guide/old-title/"], "does not exist"),
        (["move", "/guide/old/", "javascript:alert(1)"], "not a usable URL"),
        (["retire", "/plans/"], "docs/plans.md is still part of the site"),
    ]:
        assert message in bereaved.cli(*arguments, code=2)
    assert bereaved.lock == before


def test_history_shows_what_each_url_answers(bereaved):
    bereaved.cli("move", "--add", "/pricing/", "plans.md")
    assert bereaved.cli("history", "plans.md").stdout == (
        "docs/plans.md\n  /pricing/  301 to /plans/  (alias)\n  /plans/    live  (first)\n"
    )
    assert "/guide/old-title/  LOST" in bereaved.cli("history")


def test_move_and_retire_respect_renames_that_a_failed_build_followed(mkdocs):
    for name in "abd":
        mkdocs.page(f"g/{name}.md", f"Page {name}{name}")
    mkdocs.build()
    mkdocs.rename("g/a.md", "h/c#.md")
    mkdocs.source("g/b.md").unlink()
    mkdocs.source("g/d.md").unlink()
    lock = mkdocs.lock
    mkdocs.cli("retire", "docs/g")
    mkdocs.build()
    mkdocs.assert_answers({"/g/page-aa/": "/h/page-aa/", "/g/page-bb/": 410})
    mkdocs.write("urls.lock", lock)
    mkdocs.cli("move", "/g/page-bb/", "h/c#.md")
    mkdocs.cli("retire", "g/d.md")
    mkdocs.build()
    mkdocs.assert_answers({"/g/page-aa/": "/h/page-aa/", "/g/page-bb/": "/h/page-aa/"})


def test_a_move_to_a_tag_that_later_goes_is_an_error(pelican):
    pelican.page("a.md", "Post One", tags=["x"])
    pelican.cli("move", "--add", "/old/", "/tag/x.html#top")
    pelican.build()
    pelican.page("a.md", "Post One")
    assert "error [redirect] the redirect from /old/ leads to" in pelican.build(code=1)


@pytest.mark.parametrize(
    "snippet",
    ['--8<-- "docs/needs.md"', '--8<-- "docs/needs.md:1:1"', "--8<--\ndocs/needs.md\n--8<--"],
)
def test_pin_leaves_a_page_that_another_includes(mkdocs, snippet):
    mkdocs.configure(markdown_extensions=["pymdownx.snippets"])
    mkdocs.page("needs.md", body="## Needs")
    mkdocs.page("a.md", "Install", snippet)
    assert "needs.md: not pinned: another page includes it" in mkdocs.cli("pin", "--all", code=1)
    assert mkdocs.read("docs/needs.md") == "## Needs\n"


def test_pin_does_not_part_a_post_from_its_translation(pelican):
    pelican.page("en.md", "The Art of Compost")
    pelican.page("fr.md", "Le compost", lang="fr", slug="the-art-of-compost")
    pelican.build()
    assert "Give both art-compost" in pelican.cli("pin", "--all", code=1)
    assert "slug" not in pelican.read("content/en.md")


def test_move_takes_no_tree_on_another_site_for_a_page(mkdocs):
    mkdocs.page("g/a.md")
    mkdocs.build()
    mkdocs.source("g/a.md").unlink()
    assert "redirects setting" in mkdocs.cli("move", "/g/*", "https://new.example/g/*", code=2)
