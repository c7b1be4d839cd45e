"""Commits that no build recorded, and a lock that has lost lines."""

import pytest
from support.deploys import CI, PULL_REQUEST
from support.sites import prose

from urlhygiene.past.git.reach import MOST_COMMITS

WREN, GULL = prose("wren"), prose("gull")
LOCKED = {"URLHYGIENE_LOCKED": "1"}


@pytest.fixture
def published(site):
    site.page("a.md", "First Title", WREN)
    site.page("kept.md", "Kept Page", prose("crow"))
    site.publish()
    return site


@pytest.fixture
def docs(mkdocs):
    mkdocs.page("a.md", "First Title", WREN)
    mkdocs.publish()
    return mkdocs


def retitle_on_the_web(site, *titles, name="a.md", **fields):
    for title in titles:
        site.page(name, title, WREN, **fields)
        site.commit()


def commit_many(site, versions):
    site.commit_each({"docs/a.md": text} for text in versions)


def test_the_middle_url_of_two_web_edits_gets_a_301(published):
    retitle_on_the_web(published, "Middle Title", "Last Title")
    assert "Caught up with 1 URL" in published.build_strictly()
    published.assert_answers(dict.fromkeys(["/first-title/", "/middle-title/"], "/last-title/"))
    assert "Caught up" not in published.build()


def test_a_command_between_web_edits_hides_none_of_them(docs):
    docs.page("doomed.md", body=GULL)
    docs.publish()
    retitle_on_the_web(docs, "Second Title", "Third Title")
    docs.write("urls.lock", docs.lock + "/imported/\tdocs/a.md\talias\n")
    docs.commit()
    docs.source("doomed.md").unlink()
    docs.cli("retire", "doomed.md")
    retitle_on_the_web(docs, "Fourth Title", "Last Title")
    docs.build_strictly()
    olds = ["/second-title/", "/third-title/", "/fourth-title/"]
    docs.assert_answers(dict.fromkeys(olds, "/last-title/"))


def test_branches_that_never_saw_a_web_edit_do_not_hide_it(docs):
    docs.write(".gitattributes", "urls.lock merge=union\n")
    docs.commit()
    for number in range(3):
        docs.git("checkout", "-qb", f"work{number}", "main")
        docs.page(f"new{number}.md", body=prose(f"new{number}x"))
        docs.publish()
    docs.git("checkout", "-q", "main")
    retitle_on_the_web(docs, "Middle Title", "Last Title")
    for number in range(3):
        docs.git("merge", "--squash", f"work{number}")
        docs.commit()
    docs.build()
    docs.assert_answers({"/middle-title/": "/last-title/"})


def test_a_setting_that_was_changed_and_changed_back_is_caught_up(docs):
    for config in ({"use_directory_urls": False}, {}):
        docs.configure({"slugs": {"max_length": 5}} if config else None, **config)
        docs.commit()
    docs.build_strictly(env=LOCKED)
    docs.assert_answers({"/first.html": "/first-title/"})


def test_only_the_default_branchs_first_parents_count(docs):
    docs.git("checkout", "-qb", "work")
    retitle_on_the_web(docs, "Branch Title", "Last Title")
    docs.build()
    docs.assert_answers({"/branch-title/": 404})
    docs.git("checkout", "-qf", "main")
    docs.git("merge", "-q", "--no-ff", "-m", "Merge", "work")
    docs.build()
    docs.assert_answers({"/branch-title/": 404, "/first-title/": "/last-title/"})


@pytest.mark.parametrize("built", ["", "Pushed", "Local"])
def test_a_pull_does_not_hide_the_commits_that_were_deployed(docs, tmp_path, built):
    server = docs.root
    docs.clone(laptop := tmp_path / "laptop")
    for root, word in (server, "Pushed"), (laptop, "Local"):
        docs.root = root
        for title in (f"{word} Draft", f"{word} Page"):
            docs.page(f"{word}.md".lower(), title, prose(word))
            docs.publish() if word == built else docs.commit()
    docs.git("pull", "-q", "--no-rebase", "--no-edit")
    docs.build_strictly()
    docs.assert_answers({"/pushed-draft/": "/pushed-page/", "/local-draft/": "/local-page/"})


def test_a_deploy_does_not_rely_on_git_for_a_source_that_is_a_link(docs):
    docs.source("a.md").rename(docs.root / "A.md")
    docs.source("a.md").symlink_to("../A.md")
    docs.commit()
    docs.build(env=CI)
    docs.write("A.md", docs.read("A.md").replace("First Title", "Second Title"))
    docs.commit()
    assert "a source is a symbolic link" in docs.build(env=CI, code=1)


def test_no_draft_counts(pelican):
    retitle_on_the_web(pelican, "Kept Post", name="kept.md")
    pelican.publish()
    retitle_on_the_web(pelican, "Draft Title", status="draft")
    retitle_on_the_web(pelican, "Public Title")
    pelican.build()
    assert "draft" not in pelican.lock


def test_a_url_known_only_from_git_fails_no_build(docs):
    docs.page("brief.md", "Brief Page", GULL)
    docs.commit()
    docs.source("brief.md").unlink()
    retitle_on_the_web(docs, "Middle Title", "First Title")
    assert "/brief-page/ came and went" in docs.build_strictly(env=LOCKED)
    docs.assert_answers({"/middle-title/": "/first-title/", "/brief-page/": 404})
    docs.cli("forget", "/brief-page/")
    assert "/brief-page/" not in docs.build()


def test_a_deploy_asks_about_a_page_that_came_and_went_and_knows_it_if_it_returns(docs):
    docs.page("brief.md", "Brief Page", GULL)
    docs.commit()
    docs.source("brief.md").unlink()
    docs.commit()
    docs.build_strictly(env=PULL_REQUEST)
    assert "urlhygiene retire /brief-page/ --add" in docs.build(code=1, env=CI)
    assert "commit urls.lock and urls.snapshot" in docs.cli("retire", "/brief-page/", "--add")
    docs.commit()
    docs.clone(docs.root.with_name("shallow"), "--depth=1")
    docs.page("back.md", "Back Again", GULL)
    docs.build()
    docs.assert_answers({"/brief-page/": "/back-again/"})


def test_plain_edits_never_reach_the_bound(docs):
    retitle_on_the_web(docs, "Middle Title")
    head = "---\ntitle: Last Title\nmodified: {}-01-01\n---\n"
    commit_many(docs, [f"{head.format(2000 + n)}{WREN} {n}" for n in range(MOST_COMMITS + 20)])
    assert "Only the last" not in docs.build()
    docs.assert_answers({"/middle-title/": "/last-title/"})


def test_work_that_is_cut_short_says_so_and_recover_does_the_rest(docs):
    commit_many(docs, [f"---\ntitle: Title {n}\n---\n{WREN}" for n in range(MOST_COMMITS + 5)])
    assert f"Only the last {MOST_COMMITS} commits that affect URLs are read" in docs.publish()
    assert ("/title-0/" in docs.lock, "/title-9/" in docs.lock) == (False, True)
    assert "/title-0/ -> " in docs.cli("recover")
    assert "Only the last" not in docs.build()


def test_a_revert_gives_a_301_and_a_lost_url(published):
    published.page("a.md", "Second Title", WREN)
    published.page("new.md", "New Page", GULL)
    published.publish()
    published.git("revert", "--no-edit", "HEAD")
    result = published.build_strictly(code=1, env=LOCKED)
    assert "error [url-lost] /new-page/ was published" in result
    assert "urls.lock had lost 2 URLs, now back from git" in result
    assert "urlhygiene forget /new-page/" in result
    published.cli("retire", "/new-page/")
    published.build_strictly(env=LOCKED)
    published.assert_answers({"/second-title/": "/first-title/", "/new-page/": 410})


def test_a_locked_build_serves_what_a_revert_took_however_long_ago(docs):
    docs.page("a.md", "Second Title", WREN)
    docs.publish()
    docs.git("revert", "--no-edit", "HEAD")
    for number in range(4):  # as squashed branches from before the revert would
        docs.page(f"new{number}.md", body=prose(f"new{number}x"))
        docs.write("urls.lock", f"{docs.lock}/new{number}/\tdocs/new{number}.md\tfirst\n")
        docs.commit()
    before = docs.lock
    assert "now back from git: /second-title/" in docs.build_strictly(env=LOCKED)
    docs.assert_answers({"/second-title/": "/first-title/"})
    assert docs.lock == before


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("loss", ["the file", "its content", "one page's lines", "one line"])
def test_deleted_lines_come_back_from_git(published, loss, committed):
    published.page("a.md", "Second Title", WREN)
    published.publish()
    whole = published.lock
    gone = {"one page's lines": "a.md", "one line": "/first-title/"}.get(loss, "")
    published.write("urls.lock", "".join(x for x in whole.splitlines(True) if gone not in x))
    if loss == "the file":
        (published.root / "urls.lock").unlink()
    if committed:
        published.commit()
    result = published.build_strictly()
    assert "now back from git" in result
    assert " moved" not in result
    assert sorted(published.lock.split("\n")) == sorted(whole.split("\n"))


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_a_merge_that_takes_one_sides_lock_loses_nothing(docs, side):
    docs.page("b.md", "Gull One", GULL)
    docs.publish()
    docs.git("checkout", "-qb", "work")
    for title in ("Gull Two", "Gull Three"):
        docs.page("b.md", title, GULL)
        docs.publish()
    docs.git("checkout", "-q", "main")
    for title in ("Second Title", "Third Title"):
        docs.page("a.md", title, WREN)
        docs.publish()
    docs.git("merge", "--no-commit", "work", code=None)
    docs.git("checkout", "main" if side == "ours" else "work", "--", "urls.lock")
    docs.commit()
    assert "now back from git" in docs.build_strictly()
    docs.assert_answers({"/gull-two/": "/gull-three/", "/second-title/": "/third-title/"})


def test_reordered_and_doubled_lines_are_no_loss(docs):
    docs.page("a.md", "Second Title", WREN)
    docs.publish()
    docs.write("urls.lock", "\n".join(reversed(docs.lock.split("\n"))).replace("\t", "  ") * 2)
    docs.commit()
    assert "from git" not in docs.build_strictly(env=LOCKED)


def test_forget_drops_a_url_for_good(docs):
    for title in ("Secret Name", "Last Title"):
        docs.page("a.md", title, WREN)
        docs.publish()
    before = docs.lock
    assert "still part of the site" in docs.cli("forget", "/last-title/", code=2)
    assert "Did you mean /secret-name/?" in docs.cli("forget", "/secret-nam/", code=2)
    assert "/secret-name/ is forgotten" in docs.cli("forget", "/secret-name/")
    assert "says so already" in docs.cli("forget", "/secret-name/")
    assert "from git" not in docs.publish()
    assert "Recovered 0 URLs" in docs.cli("recover")
    docs.write("urls.lock", before + docs.lock)  # a merge that keeps both sides
    docs.build_strictly(env=LOCKED)
    docs.assert_answers({"/secret-name/": 404, "/first-title/": "/last-title/"})

    docs.page("b.md", "Secret Name", GULL)
    docs.build_strictly()
    assert "forgotten" not in docs.lock


def test_forget_takes_a_vanished_source_with_all_its_urls(docs):
    docs.source("a.md").unlink()
    docs.cli("forget", "a.md")
    docs.publish()
    docs.assert_answers({"/a/": 404, "/first-title/": 404})
    assert "a.md" not in docs.lock


def test_lines_that_left_a_format_1_lock_stay_forgotten(mkdocs):
    lock = "# urlhygiene history, format 1\n/\tdocs/index.md\tfirst\n/a/\tdocs/a.md\tfirst\n"
    for title, lines in [
        ("Secret Name", "/secret-name/\tdocs/a.md\n"),
        ("Last Title", "/secret-name/\tdocs/a.md\n/last-title/\tdocs/a.md\n"),
        ("Last Title", "/last-title/\tdocs/a.md\n"),
    ]:
        mkdocs.write("urls.lock", lock + lines)
        retitle_on_the_web(mkdocs, title)
    mkdocs.build_strictly(env=LOCKED)
    assert mkdocs.lock == lock + lines
    assert "Commit urls.lock" in mkdocs.publish()
    assert mkdocs.lock.startswith("# urlhygiene history, format 3\n")
    assert "Recovered 0 URLs" in mkdocs.cli("recover")
    assert "secret" not in mkdocs.build().text + mkdocs.lock


def test_a_blobless_clone_catches_up(docs, tmp_path):
    retitle_on_the_web(docs, "Middle Title", "Last Title")
    docs.git("config", "uploadpack.allowFilter", "true")
    docs.git("config", "uploadpack.allowAnySHA1InWant", "true")
    docs.clone(tmp_path / "blobless", "--filter=blob:none")
    docs.build_strictly()
    docs.assert_answers({"/middle-title/": "/last-title/"})


def test_translations_and_untranslated_copies_catch_up(mkdocs):
    languages = [{"locale": "en", "name": "E", "default": True}, {"locale": "fr", "name": "F"}]
    mkdocs.configure(plugins=[{"i18n": {"languages": languages}}])
    mkdocs.page("b.md", "Gull Page", GULL)
    for version in ("One", "Two", "Six"):
        mkdocs.page("a.md", f"Wren {version}", WREN)
        mkdocs.page("b.fr.md", f"Mouette {version}", prose("mouette"))
        mkdocs.publish() if version == "One" else mkdocs.commit()
    mkdocs.build()
    folders = ["/wren", "/fr/wren", "/fr/mouette"]
    mkdocs.assert_answers({f"{each}-two/": f"{each}-six/" for each in folders})


def test_a_page_that_is_deleted_and_written_again_under_its_title_stays_itself(docs):
    docs.source("a.md").unlink()
    docs.commit()
    docs.page("a.md", "First Title", "Call us.")
    docs.commit()
    docs.build_strictly(env=LOCKED)
    docs.assert_answers({"/a/": "/first-title/"})


def test_a_source_that_git_comes_to_ignore_keeps_its_urls(docs):
    docs.write(".gitignore", docs.read(".gitignore") + "docs/a.md\n")
    docs.git("rm", "-q", "--cached", "docs/a.md")
    docs.commit()
    docs.page("copy.md", "Copied Page", WREN)
    assert "belonged" not in docs.build_strictly()
    docs.assert_answers({"/a/": "/first-title/"})


def test_a_reverted_tag_rename_gets_a_301(pelican):
    for tag in ("old", "new"):
        pelican.page("a.md", "Some Post", WREN, tags=[tag])
        pelican.publish()
    pelican.git("revert", "--no-edit", "HEAD")
    pelican.build_strictly()
    pelican.assert_answers({"/tag/new.html": "/tag/old.html"})


@pytest.mark.parametrize("what", ["a pull request", "drafts"])
def test_a_pull_brings_no_url_that_the_default_branch_never_published(docs, tmp_path, what):
    server = docs.root
    docs.clone(laptop := tmp_path / "laptop")
    docs.page("b.md", "Local Page", GULL)
    docs.commit()
    docs.root = server
    if what == "drafts":
        docs.configure(draft_docs="news.md")
    else:
        docs.git("checkout", "-qb", "work")
    for title in ("Acquiring Initech", "Company News"):
        docs.page("news.md", title, prose("news"))
        docs.commit()
    if what == "drafts":
        docs.configure()
        docs.commit()
    else:
        docs.git("checkout", "-q", "main")
        docs.git("merge", "-q", "--no-ff", "--no-edit", "work")
    docs.root = laptop
    docs.git("pull", "-q", "--no-rebase", "--no-edit")
    docs.build_strictly()
    assert "initech" not in docs.lock
