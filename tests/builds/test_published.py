"""`published` set by hand, so that a laptop reads the live site too."""

import re

import pytest
from support.deploys import CI, PULL_REQUEST, run_printed
from support.sites import prose

ON = {"published": True}


@pytest.fixture
def docs(mkdocs, host):
    mkdocs.configure(ON, url=host.url)
    return mkdocs


def test_five_deploys_from_shallow_clones_lose_no_url(site, host):
    site.configure(ON, url=host.url)
    site.page("a.md", "First Title", prose("alpha", 400))
    site.page("b.md", "Other Page", prose("beta", 400))
    assert "first deploy" in host.deploy(site)
    for title in ("Second Title", "Third Title"):
        site.page("a.md", title, prose("alpha", 400))
        host.deploy(site)
    site.source("b.md").unlink()
    site.page("c.md", "Fresh Name", prose("beta", 400) + " " + prose("gamma", 50))
    assert "% the same content" in host.deploy(site)
    site.git("revert", "--no-edit", "HEAD")
    host.deploy(site)

    assert not (site.root / "urls.lock").exists()
    for url in ("/first-title/", "/second-title/", "/third-title/"):
        assert "alpha7 " in host.text_at(url)
    for url in ("/other-page/", "/fresh-name/"):
        assert "beta7 " in host.text_at(url)

    assert "that urls.lock lacked" in site.build()
    site.configure(url=host.url)
    site.build()
    site.assert_answers({"/second-title/": "/third-title/", "/fresh-name/": "/other-page/"})


@pytest.mark.parametrize("has_lock", [False, True])
def test_swapped_and_reused_file_names_mislead_no_deploy(docs, host, has_lock):
    for name in "abc":
        docs.page(f"{name}.md", f"Page {name}{name}", prose(name, 300))
    if has_lock:
        docs.build()
    host.deploy(docs)
    docs.page("a.md", "Page bb", prose("b", 300))
    docs.page("b.md", "Page aa", prose("a", 300))
    host.deploy(docs)
    docs.page("moved/c.md", "Page cc", prose("c", 280))
    docs.page("c.md", "Unrelated Page", prose("u", 300))
    host.deploy(docs)
    docs.page("b.md", "Retitled", prose("a", 300))
    assert "no findings" in host.deploy(docs)
    host.last.assert_answers(
        {"/a/": "/retitled/", "/page-aa/": "/retitled/", "/b/": "/page-bb/"}
        | {"/c/": "/moved/page-cc/", "/page-cc/": "/moved/page-cc/"}
    )


def test_a_split_page_is_a_question_that_names_its_parts(docs, host):
    docs.page("whole.md", "Whole Thing", f"{prose('one', 900)}\n\n{prose('two', 700)}")
    host.deploy(docs)
    docs.source("whole.md").unlink()
    docs.page("x.md", "Part One", prose("one", 900))
    docs.page("y.md", "Part Two", prose("two", 700))
    result = host.deploy(docs, code=1)
    assert "split between docs/x.md and docs/y.md" in result
    assert "shallow" not in result
    run_printed(docs, result, "move")
    host.deploy(docs)
    host.last.assert_answers({"/whole/": "/part-one/", "/whole-thing/": "/part-one/"})


def test_a_retired_page_is_known_again_only_by_its_text(docs, host):
    docs.page("a.md", "Old Page", prose("a"))
    host.deploy(docs)
    docs.source("a.md").unlink()
    run_printed(docs, host.deploy(docs, code=1), "retire")
    host.deploy(docs)
    docs.page("a.md", "Unrelated Page", prose("u"))
    host.deploy(docs)
    host.last.assert_answers({"/old-page/": 410, "/a/": 410})
    docs.page("z.md", "Back Again", prose("a"))
    host.deploy(docs)
    host.last.assert_answers({"/old-page/": "/back-again/"})


def test_a_later_decision_and_forget_outrank_the_snapshot(docs, host):
    docs.page("b.md", "Other Page", prose("b"))
    for title in ("Secret Name", "Middle Name", "Last Name"):
        docs.page("a.md", title, prose("a"))
        host.deploy(docs)
    docs.cli("forget", "/secret-name/")
    docs.cli("move", "/middle-name/", "b.md")
    for _ in range(2):
        host.deploy(docs)
        host.last.assert_answers({"/secret-name/": 404, "/middle-name/": "/other-page/"})
        assert "secret" not in host.file("/urlhygiene.json").read_text()


def test_it_names_no_page_that_is_not_listed(pelican, host):
    pelican.configure(ON, url=host.url, WITH_FUTURE_DATES=False)
    pelican.page("open.md", "Open Post", prose("o"), tags=["x"])
    pelican.page("gone.md", "Leaving Post", prose("g"))
    pelican.page("secret1.md", "Secret Hidden", status="hidden", aliases=["/secret-alias/"])
    pelican.page("secret2.md", "Secret Draft", status="draft")
    pelican.page("secret3.md", "Secret Noindex", noindex=True, tags=["x"])
    pelican.page("secret4.md", "Secret Future", date="2999-01-01")
    pelican.page("secret5.md", "Secret Retired", status="hidden")
    pelican.build()
    for name in ("gone.md", "secret5.md"):
        pelican.source(name).unlink()
    pelican.cli("move", "/leaving-post/", "/secret-hidden/#top")
    pelican.cli("move", "--add", "/short/", "/secret-noindex/?ref=1")
    pelican.cli("retire", "/secret-retired/")
    pelican.build()
    text = pelican.html("/urlhygiene.json")
    assert text.startswith('{"format":2')
    assert "/open-post/" in text
    assert not re.search("secret|leaving|short", text, re.IGNORECASE)


def test_a_preview_does_not_ask(pelican, host):
    pelican.configure(ON, url=host.url)
    pelican.page("a.md", "Some Post")
    pelican.build(env={"URLHYGIENE_PREVIEW": "1"})
    assert not host.requests
    pelican.build()
    pelican.configure({"published": False}, url=host.url)
    pelican.build(env=CI)
    assert len(host.requests) == 1
    assert not (pelican.output / "urlhygiene.json").exists()


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [(503, b"", "answered 503"), (403, b"", "answered 403"), (200, b"<p>", "shows a page")],
)
def test_a_failure_stops_a_deploy_whatever_else_it_knows(docs, host, status, body, words):
    docs.publish()
    host.outage = status, {}, body
    assert words in docs.build(code=1, env=CI)
    for env in ({}, PULL_REQUEST, {"CI": "false", "GITHUB_ACTIONS": "true"}):
        assert "could not be read" in docs.build("--strict", env=env)


def test_a_404_is_a_first_deploy_even_with_a_lock_that_is_behind(docs, host):
    docs.publish()
    docs.page("a.md", "Some Title")
    assert "first deploy" in host.deploy(docs)


def test_a_live_page_that_the_checkout_never_had_is_only_a_notice(docs, host):
    docs.page("a.md", "Old Page", prose("a"))
    docs.publish()
    behind = host.checkout(docs)
    docs.page("b.md", "Newer Page", prose("b"))
    host.deploy(docs)
    for env in ({}, PULL_REQUEST):
        assert "/newer-page/, whose page this checkout lacks" in behind.build_strictly(env=env)
        assert "newer" not in behind.lock
    assert "[url-lost] /newer-page/" in behind.build(code=1, env=CI)
    docs.source("b.md").unlink()
    assert "[url-lost] /newer-page/" in docs.build(code=1)


@pytest.mark.parametrize("ending", ["", "/", "/urlhygiene.json"])
def test_a_url_names_the_site_to_read_from(docs, host, ending):
    docs.page("a.md", "First Title")
    host.deploy(docs)
    docs.configure({"published": host.url + ending})
    docs.page("a.md", "Second Title")
    host.deploy(docs)
    host.last.assert_answers({"/first-title/": "/second-title/"})


def test_a_config_with_no_address_reads_from_the_one_on_record(docs, host):
    docs.page("a.md", "First Title")
    host.deploy(docs)
    docs.configure(ON, url=None)
    assert "the site's URL is unknown" in docs.build(code=1, env=CI)
    docs.write("urls.lock", f"# urlhygiene history, format 2\n{host.url}/ site:live.yml first\n")
    docs.page("a.md", "Second Title")
    docs.build()
    docs.assert_answers({"/first-title/": "/second-title/"})
