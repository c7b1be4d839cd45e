"""`mkdocs gh-deploy` and mike, which find the last record in the branch that they push to."""

import re

import pytest
from support.deploys import CI, run_printed
from support.sites import prose, run


@pytest.fixture
def project(docs, host, tmp_path):
    docs.configure(url=host.url, theme={"name": None, "custom_dir": "theme"})
    docs.write("theme/main.html", "<!doctype html><title>T</title>{{ page.content }}")
    docs.page("old.md", "Old Page", prose("old"))
    docs.commit()
    docs.git("clone", "-q", "--bare", ".", tmp_path / "origin.git")
    docs.git("remote", "add", "origin", (tmp_path / "origin.git").as_uri())
    return docs


def pushed(site, host, *options):
    """Commit and push, and return a new clone of the main branch."""
    site.commit()
    site.git("push", "-q", "origin", "main")
    clone = host.checkout(site, *options)
    clone.git("remote", "set-url", "origin", site.git("remote", "get-url", "origin").stdout.strip())
    clone.git("config", "user.name", "Test")
    clone.git("config", "user.email", "test@site.example")
    return clone


def gh_deploy(site, *arguments, **options):
    return site.run_module("mkdocs", "gh-deploy", "--force", *arguments, **options)


def mike(site, host, version, *arguments, code=0):
    clone = pushed(site, host, "--depth", "1")
    clone.git("fetch", "-q", "--depth=1", "origin", "gh-pages:gh-pages", code=None)
    command = "mike", "deploy", "--push", "--update-aliases", version, *(arguments or ["latest"])
    return run(*command, cwd=clone.root, env=CI, code=code)


def live(site, name):
    return site.git(
        "--git-dir", site.root.with_name("origin.git"), "show", f"gh-pages:{name}"
    ).stdout


def test_the_branch_shows_where_a_page_was_hidden(project, host):
    for is_hidden in (True, False):
        project.page("plan.md", "Next Year", prose("plan"), noindex=is_hidden)
        gh_deploy(pushed(project, host, "--depth", "1"), env=CI)
    assert "next-year/" in live(project, "plan/index.html")


@pytest.mark.parametrize("was_deployed", [True, False])
def test_the_branch_shows_whether_a_deleted_hidden_page_was_live(project, host, was_deployed):
    project.build()
    gh_deploy(pushed(project, host), env=CI)
    project.page("plan.md", "Next Year", prose("plan"), noindex=True)
    clone = pushed(project, host)
    if was_deployed:
        gh_deploy(clone, env=CI)
    project.source("plan.md").unlink()
    result = gh_deploy(pushed(project, host), env=CI, code=int(was_deployed))
    assert ("[url-lost] /plan/" in result) == was_deployed


def test_gh_deploy_from_clones_of_depth_1_needs_no_request(project, host):
    host.outage = 403, {}, b""
    for title in ("First Title", "Middle Title", "Last Title"):
        project.page("a.md", title, prose("a"))
        clone = pushed(project, host, "--depth", "1")
        host.requests.clear()
        gh_deploy(clone, env=CI)
    assert not host.requests
    assert all("last-title" in live(project, f"{e}-title/index.html") for e in ("first", "middle"))


@pytest.mark.parametrize("arguments", [(), ("--dirty",)])
def test_gh_deploy_stops_in_a_checkout_that_lacks_a_live_page(project, host, arguments):
    behind = pushed(project, host)
    gh_deploy(behind)
    project.page("a.md", "Newer Page", prose("a"))
    gh_deploy(pushed(project, host))
    result = gh_deploy(behind, *arguments, code=1)
    assert "[url-lost] /newer-page/" in result
    assert "git pull" in result
    assert "a7 " in live(project, "newer-page/index.html")
    assert behind.git("rev-parse", "--is-shallow-repository").stdout == "false\n"


@pytest.mark.parametrize("has_lock", [False, True])
def test_a_new_mike_version_keeps_or_names_each_url_of_latest(project, host, has_lock):
    if has_lock:
        project.build()
    project.page("a.md", "First Title", prose("a"))
    project.page("dropped-page.md", body=prose("b"))
    mike(project, host, "1.0")
    project.source("dropped-page.md").unlink()
    project.rename("a.md", "guide/a.md")
    result = mike(project, host, "2.0")
    assert "/latest/dropped-page/ will be lost once 2.0 is latest" in result
    assert "guide/first-title" in live(project, "2.0/first-title/index.html")
    run_printed(project, result, "move", page="old.md")
    assert "will be lost" not in mike(project, host, "2.0")
    assert "old-page" in live(project, "2.0/dropped-page/index.html")

    project.source("guide/a.md").unlink()
    run_printed(project, mike(project, host, "2.0", code=1), "retire")
    mike(project, host, "2.0")
    assert re.search("^/2.0/first-title/ .* 410", live(project, "2.0/_redirects"), re.M)


def test_a_patch_of_an_old_version_and_the_next_release_keep_apart(project, host):
    project.page("api.md", body=prose("client"))
    mike(project, host, "1.0.0")
    project.rename("api.md", "client.md")
    project.rename("old.md", "new.md")
    project.page("new.md", "New Page", prose("old"))
    mike(project, host, "2.0.0")
    project.page("new.md", "New Page", prose("rewritten"))
    project.page("client.md", body=prose("client, rewritten"))
    project.page("api.md", body=prose("server"))
    mike(project, host, "2.1.0")
    project.git("revert", "--no-edit", "HEAD", "HEAD~1")
    assert "will be lost" not in mike(project, host, "1.0.1", "old-stable")
    project.git("revert", "--no-edit", "HEAD~1", "HEAD~2")
    assert "lost" not in mike(project, host, "2.1.1")
    assert "new-page" in live(project, "2.1.1/old-page/index.html")


def test_a_patch_from_a_release_branch_does_not_undo_what_dev_knows(project, host):
    for name in ("gone", "first"):
        project.page(f"{name}.md", body=prose(name))
    mike(project, host, "1.0")
    mike(project, host, "dev", "next")
    project.source("gone.md").unlink()
    project.rename("first.md", "second.md")
    project.cli("move", "/gone/", "old.md", "--add", env={"MIKE_DOCS_VERSION": "dev"})
    mike(project, host, "dev", "next")
    project.page("second.md", body=prose("rewritten"))
    mike(project, host, "dev", "next")
    project.git("revert", "--no-edit", "HEAD", "HEAD~1")
    mike(project, host, "1.0.1")
    project.git("revert", "--no-edit", "HEAD~1", "HEAD~2")
    assert "lost" not in mike(project, host, "2.0")
    assert "old-page" in live(project, "2.0/gone/index.html")
    assert "second" in live(project, "2.0/first/index.html")


@pytest.mark.parametrize("verb", ["move", "retire"])
def test_an_answer_to_a_plain_build_holds_for_a_deployed_version(project, host, verb):
    project.page("a.md", "First Title", prose("a"))
    project.build()
    mike(project, host, "dev")
    project.source("a.md").unlink()
    run_printed(project, project.build(code=1), verb, page="old.md")
    for _ in range(2):
        mike(project, host, "dev")
        answer = {"move": "/dev/old-page/ 301", "retire": "410"}[verb]
        assert re.search(f"^/dev/first-title/ .*{answer}", live(project, "dev/_redirects"), re.M)


@pytest.mark.parametrize("version", ["", "pr-12"])
def test_an_answer_about_another_page_or_for_a_preview_does_not(project, host, version):
    project.page("a.md", body=prose("a"))
    project.build()
    mike(project, host, "dev")
    project.source("a.md").unlink()
    project.cli("move", "/a/", "old.md", env={"MIKE_DOCS_VERSION": version})
    if not version:
        mike(project, host, "dev")
        project.page("a.md", body=prose("another"))
        mike(project, host, "dev")
        project.source("a.md").unlink()
    assert "[url-lost] /a/" in mike(project, host, "dev", code=1)


def test_each_alias_names_the_pages_and_downloads_that_it_loses(project, host):
    project.write("docs/a.pdf", "text")
    project.page("a.md", body="[It](a.pdf)")
    mike(project, host, "1.0")
    for name in ("a.md", "a.pdf"):
        project.source(name).unlink()
    mike(project, host, "2.0rc1", "next")
    result = mike(project, host, "2.0", "next", "latest")
    assert "/latest/a/ and /latest/a.pdf will be lost" in result


def test_an_old_branch_has_no_say_in_the_next_release(project, host):
    def deploy(version, topic, alias):
        project.page("install.md", body=prose(topic))
        mike(project, host, version, alias)

    deploy("1.0.0", "old", "latest")
    deploy("2.0", "new", "latest")
    deploy("1.0.1", "patched", "legacy")
    deploy("1.0.2", "patched again", "legacy")
    project.source("install.md").unlink()
    project.page("pip.md", body=prose("new"))
    mike(project, host, "2.1")
    assert "../pip/" in live(project, "2.1/install/index.html")


def test_mikes_command_line_says_where_the_last_deploy_is(project, host):
    for title in ("First Title", "Second Title"):
        project.page("a.md", title, prose("a"))
        mike(project, host, "1.0", "--deploy-prefix", "docs")
    assert "second-title" in live(project, "docs/1.0/first-title/index.html")


def test_the_advice_names_the_config_that_mike_was_given(project, host):
    (project.root / "mkdocs.yml").rename(project.root / "docs.yml")
    mike(project, host, "1.0", "-F", "docs.yml")
    project.source("old.md").unlink()
    run_printed(project, mike(project, host, "1.0", "-F", "docs.yml", code=1), "retire")
    mike(project, host, "1.0", "-F", "docs.yml")


@pytest.mark.parametrize(("old", "new"), [("humble", "jazzy"), ("2024.1", "1.0")])
def test_latest_may_pass_to_a_version_with_no_higher_number(project, host, old, new):
    project.page("a.md", body=prose("a"))
    mike(project, host, old)
    project.source("old.md").unlink()
    project.rename("a.md", "b.md")
    assert f"/latest/old/ will be lost once {new} is latest" in mike(project, host, new)
    assert "../b/" in live(project, f"{new}/a/index.html")


def test_what_was_settled_before_a_versions_first_deploy_is_not_asked_again(project, host):
    project.page("a.md", body=f"{prose('a')}\n\n## Extras\n\n{prose('extras')}")
    mike(project, host, "1.0")
    project.source("old.md").unlink()
    project.cli("retire", "--add", "/old-page/", env={**CI, "MIKE_DOCS_VERSION": "2.0"})
    project.page("a.md", body=prose("a"))
    project.page("new.md", body=prose("new"))
    assert "#extras was published" in mike(project, host, "2.0")
    for version in ("2.1", "2.2"):
        result = mike(project, host, version)
        assert "#extras" not in result
        assert "/old-page/" not in result


def test_under_mike_the_setting_names_the_top_of_the_site(project, host):
    project.configure({"published": host.url}, theme={"name": None, "custom_dir": "theme"})
    for title in ("First Title", "Second Title"):
        project.page("a.md", title, prose("a"))
        mike(project, host, "1.0")
    assert "second-title" in live(project, "1.0/first-title/index.html")


def test_a_site_that_starts_to_use_mike_is_told_what_to_add(project, host):
    project.build()
    result = mike(project, host, "1.0")
    assert "cp 1.0/404.html 404.html" in result
    assert "switcher.js" not in live(project, "1.0/index.html")  # its theme has none
    assert "with no version" not in mike(project, host, "2.0")


def test_the_live_site_is_read_too_if_the_branch_cannot_be_fetched(project, host):
    gh_deploy(project)
    colleague = pushed(project, host)
    colleague.page("new.md", "New Page", prose("new"))
    gh_deploy(colleague)
    host.upload(colleague)
    project.git("remote", "set-url", "origin", project.root / "unreachable")
    assert "[url-lost] /new-page/" in gh_deploy(project, code=1)
