"""A page is known by its text, so no old URL leads to the wrong page."""

import re
import shlex

import pytest
from support.sites import prose

WREN, GULL, CROW = prose("wren"), prose("gull"), prose("crow")


def swap(site, one, other):
    site.rename(one, "spare.md")
    site.rename(other, one)
    site.rename("spare.md", other)


@pytest.fixture
def birds(mkdocs):
    mkdocs.page("a.md", "Wren Page", WREN)
    mkdocs.page("b.md", "Gull Page", GULL)
    mkdocs.publish()
    return mkdocs


@pytest.mark.parametrize("builds", ["once", "twice", "never", "with a command"])
def test_a_swap_is_followed_just_once(birds, builds):
    swap(birds, "a.md", "b.md")
    for _ in range({"once": 1, "twice": 2}.get(builds, 0)):
        birds.build_strictly()
    if builds == "with a command":
        birds.cli("retire", "--add", "/other/")
    birds.commit()
    birds.configure(use_directory_urls=False)
    birds.publish()
    birds.assert_answers({"/a/": "/wren-page.html", "/b/": "/gull-page.html"})
    assert ("wren0" in birds.html("/wren-page.html"), " is now " in birds.build()) == (True, False)


def test_a_swap_made_after_the_build_in_its_commit_is_followed(birds):
    birds.page("a.md", "Wren Song", WREN)
    birds.build()
    swap(birds, "a.md", "b.md")
    birds.commit()
    birds.build_strictly()
    birds.assert_answers({"/a/": "/wren-song/", "/wren-page/": "/wren-song/", "/b/": "/gull-page/"})


@pytest.mark.parametrize("later", ["at once", "after a commit", "long after", "in a shallow clone"])
@pytest.mark.parametrize("decision", ["retire", "move"])
def test_a_decision_stands_when_an_unrelated_page_takes_the_file(site, decision, later, tmp_path):
    site.page("setup.md", "Setting Up", WREN)
    site.page("kept.md", "Kept Page", GULL)
    site.publish()
    site.source("setup.md").unlink()
    site.cli(decision, "/setting-up/", *["kept.md"] * (decision == "move"))
    for number in range({"at once": 0, "long after": 4}.get(later, 1)):
        site.page(f"filler{number}.md", f"Filler {number}", prose(f"filler{number}x"))
        site.publish()
    site.page("setup.md", "Other Matters", CROW)
    if later == "in a shallow clone":
        site.commit()
        site.clone(tmp_path / "shallow", "--depth=1")
    for _ in range(2):
        assert "title changed" not in site.publish()
        site.assert_answers({"/setting-up/": 410 if decision == "retire" else "/kept-page/"})


@pytest.mark.parametrize("fillers", [0, 4])
def test_the_same_page_coming_back_revives_its_urls(birds, fillers):
    birds.source("a.md").unlink()
    birds.cli("retire", "/a/")
    for number in range(fillers):
        birds.page(f"filler{number}.md", body=prose(f"filler{number}x"))
        birds.publish()
    birds.page("a.md", "The Wren Returns", f"{WREN}\n\nOne more line.")
    birds.build_strictly()
    birds.assert_answers(dict.fromkeys(["/a/", "/wren-page/"], "/wren-returns/"))


def test_a_retired_draft_that_is_published_again_gets_its_urls_back(pelican):
    pelican.page("a.md", "The Wren Post", WREN)
    pelican.publish()
    pelican.page("a.md", "The Wren Post", WREN, status="draft")
    pelican.cli("retire", "/wren-post/")
    pelican.publish()
    pelican.page("a.md", "A Better Title", WREN)
    pelican.build()
    pelican.assert_answers({"/the-wren-post/": "/better-title/"})


@pytest.mark.parametrize("newcomer", ["setup.md", "other.md"])
@pytest.mark.parametrize("body", [WREN, "Short."], ids=["long", "short"])
def test_identical_text_beats_the_same_url(mkdocs, newcomer, body):
    mkdocs.page("setup.md", "Setup", body, aliases=["/older/"])
    mkdocs.publish()
    mkdocs.page("setup.md", "Setup", body)
    mkdocs.publish()
    mkdocs.rename("setup.md", "guide/setup.md")
    mkdocs.page(newcomer, "Setup", CROW)
    assert "docs/setup.md is now docs/guide/setup.md: same content" in mkdocs.build()
    mkdocs.assert_answers({"/older/": "/guide/setup/"})


@pytest.mark.parametrize("committed", [False, True])
def test_old_urls_follow_untitled_text_and_the_build_says_what_a_url_now_shows(mkdocs, committed):
    mkdocs.page("two.md", body=WREN)
    mkdocs.publish()
    mkdocs.rename("two.md", "ch2.md")
    mkdocs.publish()
    mkdocs.rename("ch2.md", "ch3.md")
    mkdocs.page("ch2.md", body=CROW)
    if committed:
        mkdocs.commit()
    assert "/ch2/ belonged to docs/ch3.md, and now shows docs/ch2.md." in mkdocs.build()
    for _ in range(2):
        assert "belonged" not in mkdocs.publish()
    mkdocs.page("ch2.md", "Crow Page", CROW)
    mkdocs.build()
    mkdocs.assert_answers({"/two/": "/ch3/", "/ch2/": "/crow-page/"})


def test_a_swap_in_a_shallow_clone_with_no_snapshot_is_a_question(birds, tmp_path):
    (birds.root / "urls.snapshot").unlink()
    swap(birds, "a.md", "b.md")
    birds.commit()
    birds.clone(tmp_path / "shallow", "--depth=1")
    before, result = birds.lock, birds.build(code=1)
    assert "either its title changed or its file now holds another page" in result
    assert result.text.count("this clone is shallow. To cure that: git fetch --unshallow") == 1
    assert birds.lock == before
    birds.git("fetch", "-q", "--unshallow")
    birds.build_strictly()
    birds.assert_answers({"/a/": "/wren-page/", "/b/": "/gull-page/"})


@pytest.mark.parametrize(
    ("swapped", "answers", "expected"),
    [
        ("files", ["docs/b.md", "docs/a.md"], {"/a/": "/wren-page/", "/b/": "/gull-page/"}),
        ("titles", ["docs/a.md", "docs/b.md"], {"/wren-page/": "/a/", "/gull-page/": "/b/"}),
    ],
)
def test_a_swap_in_a_submodule_with_no_snapshot_is_a_question_that_can_be_answered(
    mkdocs, swapped, answers, expected
):
    mkdocs.page("a.md", "Wren Page", WREN)
    mkdocs.page("b.md", "Gull Page", GULL)
    mkdocs.git("init", "-q", "docs")
    mkdocs.git("-C", "docs", "commit", "-q", "--allow-empty", "-m", "Start")
    mkdocs.build()
    (mkdocs.root / "urls.snapshot").unlink()
    mkdocs.commit()
    swap(mkdocs, "a.md", "b.md")
    result = mkdocs.build(code=1)
    assert "the sources are in a submodule" in result
    for url, answer in zip(["/wren-page/", "/gull-page/"], answers, strict=True):
        mkdocs.cli("move", url, answer)
    for _ in range(2):
        mkdocs.publish()
        mkdocs.assert_answers(expected)


@pytest.mark.parametrize("hub", ["guide.md", "guide/index.md", "start.md"])
def test_a_split_page_lives_on_in_its_hub(mkdocs, hub):
    large, small = prose("wren", 200), prose("gull", 40)
    mkdocs.page("guide.md", body=f"# Field Guide\n\n{large}\n\n{small}", aliases=["/older/"])
    mkdocs.publish()
    mkdocs.source("guide.md").unlink()
    mkdocs.page(hub, body="# Field Guide\n\nSee the parts.")
    mkdocs.page("wrens.md", body=f"# Wrens\n\n{large}")
    mkdocs.page("gulls.md", body=f"# Gulls\n\n{small}")
    mkdocs.build()
    mkdocs.assert_answers({"/older/": "/start/" if hub == "start.md" else "/guide/"})


def test_a_split_with_no_hub_names_the_parts(birds):
    birds.source("a.md").unlink()
    birds.page("one.md", "Part One", WREN[: len(WREN) * 3 // 5])
    birds.page("two.md", "Part Two", WREN[len(WREN) * 3 // 5 :])
    assert "Its text was split between docs/one.md and docs/two.md." in birds.build(code=1)


@pytest.mark.parametrize("pasted", ["at once", "earlier"])
def test_a_page_pasted_into_another_suggests_that_section(birds, pasted):
    birds.page("b.md", "Gull Page", f"{GULL}\n\n## Other Birds\n\nFew.\n\n## All Wrens\n\n{WREN}")
    if pasted == "earlier":
        birds.publish()
    birds.source("a.md").unlink()
    result = birds.build(code=1)
    assert "Its text is now in docs/b.md, under 'All Wrens'." in result
    birds.cli(*shlex.split(re.search(r"urlhygiene (move .*)", result.text)[1]))
    birds.build()
    birds.assert_answers({"/wren-page/": "/gull-page/#all-wrens"})


def test_a_lost_page_in_a_shallow_clone_with_no_snapshot_says_so(mkdocs, tmp_path):
    mkdocs.page("a.md", body=f"# Alpha\n\n{WREN}")
    mkdocs.page("b.md", body=f"# Beta\n\n{GULL}")
    mkdocs.publish()
    (mkdocs.root / "urls.snapshot").unlink()
    mkdocs.rename("a.md", "c.md")
    mkdocs.rename("b.md", "d.md")
    mkdocs.commit()
    mkdocs.clone(tmp_path / "shallow", "--depth=1")
    assert mkdocs.build(code=1).text.count("this clone is shallow") == 1


def test_a_copy_that_later_replaces_its_original_is_followed(birds):
    birds.page("c.md", "Wren Song", WREN)
    birds.commit()
    birds.source("a.md").unlink()
    birds.commit()
    birds.build_strictly()
    birds.assert_answers({"/wren-page/": "/wren-song/"})


def test_a_renamed_content_folder_is_followed(birds):
    (birds.root / "docs").rename(birds.root / "pages")
    birds.content = "pages"
    birds.page("a.md", "Wren Song", WREN)
    birds.configure(docs_dir="pages")
    birds.build_strictly()
    birds.assert_answers({"/a/": "/wren-song/", "/b/": "/gull-page/"})


def test_a_move_is_given_its_true_reason_after_a_command(mkdocs):
    mkdocs.page("old/a.md", "Wren Page", WREN)
    mkdocs.page("old/index.md", body=CROW)
    mkdocs.page("b.md", body=GULL)
    mkdocs.publish()
    mkdocs.rename("old", "new")
    mkdocs.source("b.md").unlink()
    mkdocs.cli("retire", "b.md")
    result = mkdocs.build()
    assert "/old/wren-page/ -> /new/wren-page/  (folder changed)" in result
    assert "/old/ -> /new/  (folder changed)" in result


@pytest.mark.parametrize(
    ("pattern", "fields", "reason"),
    [
        ("{date:%Y/%m}/{slug}/", {"date": "2025-01-01"}, "date changed"),
        ("{date:%Y-%m-%d}-{slug}/", {"date": "2024-03-06"}, "date changed"),
        ("{category}/{date:%Y}/{slug}/", {"category": "Birds"}, "category changed"),
    ],
)
def test_a_posts_move_is_given_its_true_reason(pelican, pattern, fields, reason):
    pelican.configure(ARTICLE_URL=pattern, ARTICLE_SAVE_AS=f"{pattern}index.html")
    pelican.page("a.md", "Wren Post")
    pelican.build()
    pelican.page("a.md", "Wren Post", **fields)
    assert f"wren-post/  ({reason})" in pelican.build()


@pytest.mark.parametrize("file", ["alice.md", "bob.md"])
def test_another_page_from_its_template_does_not_revive_a_retired_one(mkdocs, file):
    mkdocs.page("alice.md", "About Alice", f"{WREN}\n\nShe keeps bees.")
    mkdocs.publish()
    mkdocs.source("alice.md").unlink()
    mkdocs.cli("retire", "/about-alice/")
    mkdocs.publish()
    mkdocs.page(file, "About Bob", f"{WREN}\n\nHe sails a boat.")
    mkdocs.build()
    mkdocs.assert_answers({"/about-alice/": 410})


def test_a_page_that_came_and_went_in_a_retired_pages_file_does_not_revive_it(birds):
    birds.source("a.md").unlink()
    birds.cli("retire", "a.md")
    birds.publish()
    birds.page("a.md", "Crow Page", CROW)
    birds.commit()
    birds.source("a.md").unlink()
    for number in range(3):
        birds.page(f"filler{number}.md", body=prose(f"filler{number}x"))
        birds.publish()
    birds.page("a.md", "Crow Page", CROW)
    birds.build()
    birds.assert_answers({"/wren-page/": 410})


def test_reverting_a_retirement_asks_again(birds):
    birds.source("a.md").unlink()
    birds.commit()
    birds.page("a.md", "Crow Page", CROW)
    birds.commit()
    birds.cli("retire", "/wren-page/")
    birds.publish()
    birds.git("revert", "--no-edit", "HEAD")
    assert "/wren-page/ -> /crow-page/" not in birds.build(code=None)
    birds.assert_answers({"/wren-page/": 404})


def test_a_post_that_the_user_calls_rewritten_keeps_its_feed_id(pelican):
    pelican.page("a.md", "Wren Page", WREN, slug="wren")
    pelican.publish()
    ids = re.findall("<id>tag:.*?</id>", pelican.html("/feeds/all.atom.xml"))
    pelican.page("a.md", "Other Matters", CROW, slug="other")
    assert "its file now holds another page" in pelican.build(code=1)
    pelican.cli("move", "/wren/", "a.md")
    pelican.build()
    pelican.assert_answers({"/wren/": "/other/"})
    assert re.findall("<id>tag:.*?</id>", pelican.html("/feeds/all.atom.xml")) == ids != []


def test_a_paraphrase_under_a_new_title_is_the_same_page(birds):
    birds.page("a.md", "Small Birds", " ".join(reversed(WREN.split())))
    birds.build_strictly()
    birds.assert_answers({"/wren-page/": "/small-birds/"})
