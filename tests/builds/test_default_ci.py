"""CI with no setting: clones of depth 1, and nobody commits the lock."""

import gzip
import re
import shutil
from functools import partial

import pytest
from support.built_sites import Html, Hugo
from support.deploys import CI, PULL_REQUEST, WHOLE, github_push, run_printed
from support.servers import free_port
from support.sites import prose

STOPPED = "cannot know which URLs are published"
PAGE = 200, {"Content-Type": "text/html"}, b"\n<!DOCTYPE html><title>Back soon</title>"
UNREADABLE = {
    "maintenance": PAGE,
    "login": lambda path: PAGE if path == "/login" else (302, {"Location": "/login"}, b""),
    "login, 404": lambda path: (404 if path == "/in" else 302, {"Location": "/in"}, b""),
    "401": (401, {}, b""),
    "403": (403, {}, b""),
}


@pytest.fixture
def adopted(docs, host):
    """A site whose lock was committed once, and which has been deployed."""
    docs.page("old.md", "Old Page", prose("old"))
    docs.build()
    host.deploy(docs)
    return docs


@pytest.mark.parametrize("has_lock", [False, True])
def test_new_pages_and_headings_are_followed(site, host, has_lock):
    toc = {"MARKDOWN": {"extension_configs": {"markdown.extensions.toc": {}}}}
    site.configure(url=host.url, **(toc if site.generator == "pelican" else {}))
    site.page("old.md", "Old Page", prose("old"))
    if has_lock:
        site.build()
    host.deploy(site)
    site.page("a.md", "First Title", f"## Setting up\n\n{prose('a')}")
    site.page("guide/b.md", "Other Title", prose("b"))
    host.deploy(site)
    site.page("a.md", "Second Title", f"## Installing\n\n{prose('a')}")
    site.source("guide/b.md").unlink()
    site.page("c.md", "Third Title", prose("b"))
    for _ in range(2):
        result = host.deploy(site, env=github_push())
        assert "ommit" not in result
        assert "~" not in result
        assert 'id="setting-up"' in host.text_at("/first-title/")
        assert "b7 " in host.text_at(
            ("/guide" if site.generator == "mkdocs" else "") + "/other-title/"
        )


@pytest.mark.parametrize(("verb", "answer"), [("retire", 410), ("move", "/"), ("forget", 404)])
@pytest.mark.parametrize(
    ("options", "outage"),
    [(WHOLE, None), ((), (503, {}, b""))],
    ids=["history, online", "depth 1, offline"],
)
def test_a_deleted_page_is_a_question_that_a_laptop_can_answer(
    adopted, host, options, verb, answer, outage
):
    for title in ("First Title", "Second Title"):
        adopted.page("a.md", title, prose("a"))
        host.deploy(adopted)
    adopted.source("a.md").unlink()
    result = host.deploy(adopted, *options, code=1)
    assert "error [url-lost] /second-title/" in result
    host.outage = outage
    run_printed(adopted, result, verb, page="index.md")
    host.outage = None
    for _ in range(2):
        host.deploy(adopted, *options)
        host.last.assert_answers({"/first-title/": answer, "/second-title/": answer})


@pytest.mark.parametrize("row", ["/second-title/,gone", "/second-title,/old-page/"])
def test_an_import_settles_the_whole_page_so_that_it_can_come_back(adopted, host, row):
    for title in ("First Title", "Second Title"):
        adopted.page("a.md", title, prose("a"))
        host.deploy(adopted)
    adopted.source("a.md").unlink()
    adopted.cli("import", adopted.write("review.csv", f"old,new\n{row}\n"))
    host.deploy(adopted)
    host.last.assert_answers({"/first-title/": 410 if "gone" in row else "/old-page/"})
    adopted.page("a.md", "Second Title", prose("a"))
    assert "belonged to" not in host.deploy(adopted)
    host.last.assert_answers({"/first-title/": "/second-title/"})


def test_a_page_that_was_merged_takes_its_section_back(docs, host):
    own, part = f"## Own\n\n{prose('own')}\n\n", f"## Part\n\n{prose('part')}"
    docs.page("a.md", "Whole", own)
    docs.page("b.md", "Piece", f"{prose('lead')}\n\n{part}")
    docs.page("c.md", "Other", prose("c"))
    host.deploy(docs)
    piece = docs.source("b.md").read_text()
    docs.source("b.md").unlink()
    docs.page("a.md", "Whole", own + part)
    docs.commit()
    docs.cli("move", "/piece/", "docs/a.md", "--add")
    host.deploy(docs)
    docs.write("docs/b.md", piece)
    docs.page("a.md", "Whole", own)
    docs.source("c.md").unlink()
    assert "/whole/#part -> /piece/#part" in host.deploy(docs, code=1)
    docs.cli("retire", "/other/", "--add")
    assert "/whole/#part -> /piece/#part" in host.deploy(docs)


def test_an_id_that_was_back_on_the_site_is_reported_when_it_goes_again(docs, host):
    with_it, without = (f"{prose('a')}\n\n## Part\n\n{prose('part')}", prose("a"))
    for body in (with_it, without):
        docs.page("a.md", "Whole", body)
        docs.build()
        host.deploy(docs)
    docs.page("a.md", "Whole", with_it)
    host.deploy(docs)
    docs.page("a.md", "Whole", without)
    assert "[anchor-lost] /whole/#part" in host.deploy(docs)
    assert "anchor-lost" not in host.deploy(docs)


def test_a_row_that_names_the_source_settles_a_page_with_a_title(adopted, host):
    adopted.page("a.md", "Some Title", prose("a"))
    host.deploy(adopted)
    adopted.source("a.md").unlink()
    adopted.cli("import", adopted.write("review.csv", "old,new\na.md,old.md\n"))
    host.deploy(adopted)
    host.last.assert_answers({"/some-title/": "/old-page/"})


def test_a_rename_that_only_the_site_can_show_is_named_by_its_url(docs, host):
    host.deploy(docs)
    docs.page("secretly-named.md", "Some Title", prose("a"), slug="kept")
    host.deploy(docs)
    docs.rename("secretly-named.md", "b.md")
    assert "the file of /kept/ -> docs/b.md" in host.deploy(docs)


def test_a_printed_command_names_a_config_that_it_would_not_find(pelican, host):
    pelican.configure(url=None)
    pelican.write("publishconf.py", f"{pelican.read('pelicanconf.py')}SITEURL = {host.url!r}\n")
    pelican.page("a.md", "First Title", prose("a"))
    pelican.page("b.md", "Other Title", prose("b"))
    host.deploy(pelican, arguments=("-s", "publishconf.py"))
    pelican.source("a.md").unlink()
    result = host.deploy(pelican, code=1, arguments=("-s", "publishconf.py"))
    assert "urlhygiene retire /first-title/ --add -f publishconf.py" in result
    run_printed(pelican, result, "retire")
    host.deploy(pelican, arguments=("-s", "publishconf.py"))
    host.last.assert_answers({"/first-title/": 410})


def test_apply_remembers_and_its_commands_need_no_lock(mkdocs, host):
    def deploy(code=0):
        mkdocs.build()
        result = mkdocs.cli("apply", "site", env=CI, code=code)
        for name in ("urls.lock", "urls.snapshot"):
            (mkdocs.root / name).unlink(missing_ok=True) if not is_committed else None
        if code == 0:
            host.upload(mkdocs)
        return result

    is_committed = False
    mkdocs.configure(enabled=False, url=host.url)
    mkdocs.page("one.md", body=prose("a"))
    deploy()
    for old, new in (("one.md", "two.md"), ("two.md", "six.md")):
        mkdocs.rename(old, new)
        deploy()
    mkdocs.assert_answers({"/one/": "/six/", "/two/": "/six/"})
    mkdocs.source("six.md").unlink()
    result = deploy(code=1)
    mkdocs.write("urlhygiene.yml", "{}")
    run_printed(mkdocs, result, "retire")
    is_committed = True
    deploy()
    mkdocs.assert_answers({"/one/": 410, "/six/": 410})


@pytest.mark.parametrize("is_public", [True, False])
def test_a_site_that_is_deployed_from_another_branch(adopted, host, is_public):
    options = ("--depth", "1") if is_public else WHOLE
    adopted.git("checkout", "-qb", "production")
    host.outage = None if is_public else (403, {}, b"")
    for title in ("First Title", "Middle Title", "Last Title"):
        adopted.page("a.md", title, prose("a"))
        host.deploy(adopted, *options, env=github_push("production"))
    host.last.assert_answers({"/first-title/": "/last-title/", "/middle-title/": "/last-title/"})
    adopted.source("a.md").unlink()
    result = host.deploy(adopted, *options, env=github_push("production"), code=int(is_public))
    assert "/last-title/" in result


def test_a_deploy_from_main_between_two_releases_excuses_no_loss(adopted, host):
    release = {**github_push(), "GITHUB_REF": "refs/tags/v1"}
    adopted.page("a.md", "Title", prose("a"))
    for env in (release, github_push()):
        host.deploy(adopted, env=env)
    adopted.source("a.md").unlink()
    assert "[url-lost] /title/" in host.deploy(adopted, env=release, code=1)


def test_a_branch_that_was_deployed_before_main_may_be_behind(adopted, host):
    host.deploy(adopted, env=github_push("develop"))
    behind = host.checkout(adopted, "--depth", "1")
    adopted.page("a.md", "Title", prose("a"))
    host.deploy(adopted, env=github_push())
    assert "url-lost" not in behind.build(env=github_push("develop"))


def test_a_build_for_an_address_of_its_own_reads_productions_record(adopted, host):
    adopted.page("a.md", "Title", prose("a"))
    host.deploy(adopted)
    adopted.source("a.md").unlink()
    adopted.configure(url="https://f3.example/")
    env = {"NETLIFY": "true", "DEPLOY_URL": "https://f3.example", "URL": host.url}
    assert "[url-lost] /title/" in host.deploy(adopted, env=env, code=1)


def test_a_folder_that_only_the_sites_record_knew_is_not_named_by_its_hash(docs, host):
    docs.page("a.md", "Title", prose("a"))
    host.deploy(docs)
    docs.git("mv", "docs", "src")
    docs.configure(url=host.url, docs_dir="src")
    assert "their folder -> src/" in host.deploy(docs)


def test_git_remembers_any_number_of_commits_for_a_deploy(adopted, host):
    titles = ["First Title", "Middle Title", *(f"Title {n % 2}" for n in range(203))]
    adopted.commit_each({"docs/a.md": f"---\ntitle: {each}\n---\n{prose('a')}"} for each in titles)
    host.outage = 403, {}, b""
    host.deploy(adopted, *WHOLE)
    host.last.assert_answers({"/first-title/": "/title-0/", "/middle-title/": "/title-0/"})


@pytest.mark.parametrize(
    "env",
    [
        {"CF_PAGES": "1", "CF_PAGES_BRANCH": "old"},
        {"WORKERS_CI": "1", "WORKERS_CI_BRANCH": "old"},
        {"GITLAB_CI": "true", "CI_COMMIT_BRANCH": "old", "CI_DEFAULT_BRANCH": "main"},
        github_push("old"),
        {"JENKINS_URL": "http://ci.example/", "CHANGE_ID": "7"},
    ],
    ids=["Pages", "Workers", "GitLab", "GitHub", "Jenkins"],
)
def test_an_old_branch_passes_and_carries_the_record_forward(adopted, host, env):
    behind = host.checkout(adopted, "--depth", "1")
    adopted.page("a.md", "First Title", prose("a"))
    host.deploy(adopted, env=github_push())
    assert "retire /" not in behind.build_strictly(env=env)
    host.upload(behind)
    adopted.page("a.md", "Second Title", prose("a"))
    host.deploy(adopted, env=github_push())
    host.last.assert_answers({"/first-title/": "/second-title/"})


def test_an_old_branch_does_not_lose_the_page_that_has_replaced_one_of_its_own(adopted, host):
    behind = host.checkout(adopted, "--depth", "1")
    adopted.source("old.md").unlink()
    adopted.page("help.md", "Help", prose("help"))
    adopted.cli("move", "/old-page/", "docs/help.md")
    host.deploy(adopted, env=github_push())
    assert "url-lost" not in behind.build(env=PULL_REQUEST)


@pytest.mark.parametrize("answer", UNREADABLE.values(), ids=UNREADABLE)
def test_a_site_that_cannot_be_read_is_no_first_deploy(docs, host, answer):
    host.outage = answer
    result = host.deploy(docs, code=1, env=github_push())
    assert "first deploy" not in result
    assert "no findings" not in result
    for words in (STOPPED, "Commit the lock", "fetch-depth: 0", "site that it can read", "::error"):
        assert words in result
    assert not (host.last.root / "urls.lock").exists()


@pytest.mark.parametrize(
    ("answer", "passes_if_whole"),
    [
        ((403, {}, b""), True),
        ((404, {}, b""), True),
        ((503, {}, b""), False),
        ((200, {}, b"{"), False),
    ],
    ids=["private", "no record", "outage", "damaged"],
)
def test_what_may_stand_in_for_the_record(adopted, host, answer, passes_if_whole):
    host.outage = answer
    host.deploy(adopted, code=int(not passes_if_whole))
    host.deploy(adopted, env={**CI, "URLHYGIENE_LOCKED": "1"})
    adopted.page("a.md", "First Title")
    result = host.deploy(adopted, code=1)
    assert STOPPED in result
    assert "CI=false" not in result
    assert STOPPED in host.last.build(env=CI, code=1)
    assert "A deploy of this commit would stop" in host.last.build_strictly(env=PULL_REQUEST)
    assert "stop" not in host.last.build(env={**CI, "URLHYGIENE_DEPLOY": "no"})
    assert STOPPED in host.last.build(env=CI, code=1)  # though a lock is on the disk by now
    assert "was forced" in host.last.build(env={**CI, "URLHYGIENE_DEPLOY": "force"})
    assert "ommit" not in host.deploy(adopted, *WHOLE)


def test_a_clone_that_reaches_the_lock_has_history_enough(adopted, host):
    host.outage = 403, {}, b""
    for title in ("First Title", "Second Title"):
        adopted.page("a.md", title, prose("a"))
        adopted.build() if title == "First Title" else None
        adopted.commit()
    assert STOPPED in host.checkout(adopted, "--depth", "2").build(env=CI, code=1)
    host.checkout(adopted, "--depth", "3").build(env=CI)


def test_git_cannot_stand_in_for_apply(mkdocs, host):
    mkdocs.configure(enabled=False, url=host.url)
    mkdocs.build()
    mkdocs.cli("apply", "site")
    mkdocs.page("a.md")
    mkdocs.commit()
    mkdocs.build()
    result = mkdocs.cli("apply", "site", env=CI, code=1)
    assert STOPPED in result
    assert "fetch-depth" not in result


@pytest.mark.parametrize("url", [None, "https://example.org/", "closed"])
def test_with_no_site_to_ask_the_lock_must_be_whole(mkdocs, url):
    mkdocs.configure(url=f"http://127.0.0.1:{free_port()}/" if url == "closed" else url)
    assert STOPPED in mkdocs.build(env=CI, code=1)
    mkdocs.build()
    mkdocs.build_strictly(env=CI)


def test_who_asks_the_site(docs, host):
    docs.page("a.md", "Some Title")
    docs.build()
    assert "/some-title/" in docs.html("/urlhygiene.json")
    for command in ("lock", "check", "plan"):
        docs.cli(command)
    docs.build(env={**CI, "URLHYGIENE_PREVIEW": "1"})
    docs.build("--dirty")
    docs.configure({"published": False}, url=host.url)
    docs.build(env=CI)
    assert not (docs.output / "urlhygiene.json").exists()
    assert not host.requests
    docs.configure(url=host.url)
    docs.build("--dirty", env=CI)
    assert len(host.requests) == 1
    assert (docs.output / "urlhygiene.json").exists()


def test_a_compressed_record_is_read(adopted, host):
    adopted.page("a.md", "First Title")
    host.deploy(adopted)
    packed = gzip.compress(host.file("/urlhygiene.json").read_bytes())
    host.outage = 200, {"Content-Encoding": "gzip"}, packed
    adopted.page("a.md", "Second Title")
    host.deploy(adopted)
    host.last.assert_answers({"/first-title/": "/second-title/"})


def test_verify_reads_compressed_pages_and_knows_what_only_deploys_had(docs, host):
    def compressed(path):
        file = host.file(path)
        if not file.is_file():
            return 404, {}, b""
        return 200, {"Content-Encoding": "gzip"}, gzip.compress(file.read_bytes())

    docs.configure({"hosts": ["html"]}, url=host.url)
    for title in ("First Title", "Second Title"):
        docs.page("a.md", title, prose("a"))
        host.deploy(docs)
    host.outage = compressed
    assert "none wrong" in docs.cli("verify", host.url)
    assert "/first-title/" in host.requests


def test_a_cache_that_ignores_the_query_loses_no_url(adopted, host):
    host.ignores_query = True
    for title in ("First Title", "Middle Title", "Last Title"):
        adopted.page("a.md", title, prose("a"))
        host.deploy(adopted)
    host.last.assert_answers({"/first-title/": "/last-title/", "/middle-title/": "/last-title/"})


def test_nor_does_one_that_has_seen_the_first_other_spelling(adopted, host):
    stale = 200, {"Age": 60}, host.file("/urlhygiene.json").read_bytes()
    adopted.page("a.md", "First Title", prose("a"))
    host.deploy(adopted)
    answers = iter([stale, stale, (200, {}, host.file("/urlhygiene.json").read_bytes())])
    host.outage = lambda _: next(answers)
    adopted.page("a.md", "Last Title", prose("a"))
    host.deploy(adopted)
    host.last.assert_answers({"/first-title/": "/last-title/"})


def test_a_site_that_has_moved_asks_its_former_address(docs, host):
    def configure(path):
        docs.configure(url=f"{host.url}/{path}/")
        lines = (
            f"{host.url}/old/ site:live.yml first to={host.url}/new/\n{host.url}/new/ site:live.yml"
        )
        docs.write(
            "urls.lock", f"# urlhygiene history, format 2\n{lines}\n" if path == "new" else ""
        )

    configure("old")
    docs.page("a.md", "First Title", prose("a"))
    host.deploy(docs)
    shutil.copytree(host.last.output, host.folder / "old")
    configure("new")
    docs.page("a.md", "Second Title", prose("a"))
    host.deploy(docs)
    host.last.assert_answers({"/first-title/": "/second-title/"})


def on_read_the_docs(docs, host, version):
    env = {"READTHEDOCS": "True", "READTHEDOCS_VERSION": version}
    clone = host.checkout(docs, "--depth", "1")
    clone.build(env={**env, "READTHEDOCS_CANONICAL_URL": f"{host.url}/en/{version}/"})
    shutil.copytree(clone.output, host.folder / "en" / version, dirs_exist_ok=True)


def test_a_new_version_on_read_the_docs_joins_the_others(docs, host):
    docs.build()
    docs.page("a.md", "First Title", prose("a"))
    docs.page("b.md", "Dropped Page", prose("b"))
    docs.commit()
    on_read_the_docs(docs, host, "latest")
    docs.page("a.md", "Second Title", prose("a"))
    docs.source("b.md").unlink()
    docs.commit()
    on_read_the_docs(docs, host, "v2")
    assert "second-title" in host.file("/en/v2/first-title/").read_text()


def test_but_they_take_no_url_from_an_older_tag(docs, host):
    docs.page("a.md", "Guide", prose("a"))
    docs.page("b.md", "Upgrade", prose("b"))
    docs.publish()
    docs.git("branch", "v1")
    docs.page("a.md", "Old Guide", prose("a"))
    docs.page("b.md", "Upgrade", prose("b"), slug="guide")
    docs.commit()
    on_read_the_docs(docs, host, "latest")
    docs.git("checkout", "-q", "v1")
    on_read_the_docs(docs, host, "v1")
    assert prose("a") in host.file("/en/v1/guide/").read_text()


def test_a_new_tag_whose_lock_is_behind_agrees_with_latest(docs, host):
    docs.page("a.md", "Guide", prose("a"))
    docs.page("b.md", "Upgrade", prose("b"))
    docs.publish()
    docs.page("a.md", "Old Guide", prose("a"))
    for slug in ("guide", "handbook"):
        docs.page("b.md", "Upgrade", prose("b"), slug=slug)
        docs.commit()
        on_read_the_docs(docs, host, "latest")
    on_read_the_docs(docs, host, "v3")
    assert prose("b") in host.text_at("/en/v3/guide/")


def test_what_is_new_comes_first_and_is_an_annotation(adopted, host):
    sections = [f"## Part {n}\n\n{prose(f'p{n}x')}\n\n" for n in range(30)]
    adopted.page("a.md", "First Title", "[x](#none)\n\n" + "".join(sections))
    assert "::warning file=docs/a.md,line=5,title=link-anchor" in host.deploy(
        adopted, env=github_push()
    )
    adopted.page("a.md", "Second Title", "[x](#none)\n\n" + "".join(sections[:2]))
    assert "/second-title/ has lost 28 published ids" in host.deploy(adopted)
    adopted.page("a.md", "Second Title", "[x](#none)\n\n" + sections[0])
    result = host.deploy(adopted, env=github_push())
    assert result.text.count("[anchor-lost]") == 1
    assert result.text.index("[anchor-lost]") < result.text.index("[link-anchor]")
    (annotation,) = (line for line in result.stdout.splitlines() if line.startswith("::"))
    assert annotation.startswith(
        "::notice file=docs/a.md,title=anchor-lost::docs/a.md: /second-title/#part-1 "
    )
    assert "anchor-lost" not in host.deploy(adopted)


def test_lost_pages_that_a_bot_writes_name_the_setting_for_them(mkdocs):
    for names in (["a"], ["b", "c", "d", "e"], []):
        shutil.rmtree(mkdocs.source("scans"), ignore_errors=True)
        for name in names:
            mkdocs.write(f"docs/scans/v1/{name}.html", f"<title>{name}</title>{prose(name)}")
        result = mkdocs.build()
        assert ("untracked" in result) == (names != ["a"])


@pytest.mark.parametrize("has_lock", [False, True])
@pytest.mark.parametrize("how", ["a laptop's lock", "a full clone"])
def test_a_commit_that_was_never_deployed_takes_no_live_url(docs, host, has_lock, how):
    if has_lock:
        docs.build()
    host.deploy(docs)
    docs.page("z.md", "Setup Guide", prose("z"))
    docs.commit()
    docs.page("z.md", "Server Setup", prose("z"))
    host.deploy(docs)
    docs.page("client.md", "Setup Guide", prose("client"))
    host.deploy(docs)
    if how == "a laptop's lock":
        docs.build()
    for _ in range(2):
        host.deploy(docs, *(WHOLE if how == "a full clone" else ()))
        assert "client7 " in host.file("/setup-guide/").read_text()


def test_nor_does_it_change_a_feed_id(pelican, host):
    def feed_ids():
        return re.findall("<id>(tag:.*?)</id>", host.file("/feeds/all.atom.xml").read_text())

    pelican.configure(url=host.url)
    pelican.page("old.md", "Old Page", prose("old"))
    pelican.build()
    host.deploy(pelican)
    pelican.page("a.md", "Working Title", prose("a"))
    pelican.commit()
    pelican.page("a.md", "Real Title", prose("a"), date="2024-04-01")
    host.deploy(pelican)
    before = feed_ids()
    host.deploy(pelican, *WHOLE)
    assert feed_ids() == before
    pelican.build()
    host.deploy(pelican)
    assert feed_ids() == before


def test_a_laptops_first_lock_takes_no_redirect(docs, host):
    host.deploy(docs)
    for title in ("Setup Guide", "Legacy Guide"):
        docs.page("zeta.md", title, prose("zeta"))
        host.deploy(docs)
    docs.page("alpha.md", "Setup Guide", prose("alpha"))
    host.deploy(docs)
    docs.build()
    host.deploy(docs)
    host.last.assert_answers({"/setup-guide/": "/legacy-guide/", "/alpha/": 200})


def test_a_category_that_only_ci_knew_follows_a_laptops_rename(pelican, host):
    pelican.configure(url=host.url)
    pelican.page("old.md", "Old Page", prose("old"))
    pelican.build()
    host.deploy(pelican)
    pelican.page("a.md", "Some Post", prose("a"), category="News")
    host.deploy(pelican)
    pelican.page("a.md", "Some Post", prose("a"), category="Updates")
    pelican.build()
    assert "url-lost" not in host.deploy(pelican)
    host.last.assert_answers({"/category/news.html": "/category/updates.html"})


def test_a_deploy_says_that_nothing_remembers_an_unlisted_page(adopted, host):
    adopted.page("a.md", "Hidden Page", noindex=True)
    assert "nothing remembers the URL of docs/a.md" in host.deploy(adopted)
    assert "nothing remembers" not in host.deploy(adopted, *WHOLE)
    adopted.cli("lock")
    assert "nothing remembers" not in host.deploy(adopted)


@pytest.mark.parametrize("topic", ["plan", "rewritten"])
def test_a_page_that_comes_out_of_hiding_keeps_the_url_that_no_record_had(site, host, topic):
    hidden = {"noindex": True} if site.generator == "mkdocs" else {"status": "hidden"}
    site.configure(url=host.url)
    site.page("open.md", "Open", prose("open"))
    host.deploy(site)
    site.page("plan.md", "The Plan for the Year", prose("plan"), **hidden)
    host.deploy(site)
    url = "/plan/" if site.generator == "mkdocs" else "/the-plan-for-the-year/"
    assert "plan7 " in host.text_at(url)
    site.page("plan.md", "The Plan for the Year", prose(topic))
    for _ in range(2):
        host.deploy(site)
        assert host.text_at(url) == host.text_at("/plan-year/")


@pytest.mark.parametrize(
    ("new", "verb"), [(None, "retire"), ("other.md", "forget"), ("other.md", "move")]
)
def test_a_hidden_page_that_only_git_remembers_is_not_lost_unnoticed(adopted, host, new, verb):
    adopted.page("offer.md", "Offer for Acme", prose("acme"), noindex=True)
    host.deploy(adopted, *WHOLE)
    adopted.rename("offer.md", new) if new else adopted.source("offer.md").unlink()
    result = host.deploy(adopted, *WHOLE, code=1)
    assert "[url-lost] /offer/" in result
    run_printed(adopted, result, verb)
    host.deploy(adopted, *WHOLE)
    assert host.file("/offer/").exists() == (verb == "move")


@pytest.mark.parametrize("new", [None, "other.md"])
def test_a_hidden_page_that_came_and_went_in_one_push_is_no_loss(adopted, host, new):
    adopted.write("docs/_redirects", "/admin/* /404.html 404!\n")
    adopted.page("offer.md", "Offer for Acme", prose("acme"), noindex=True)
    adopted.commit()
    adopted.rename("offer.md", new) if new else adopted.source("offer.md").unlink()
    for _ in range(2):
        assert "no findings" in host.deploy(adopted, *WHOLE)
        assert not host.last.files_with("/offer/")


def test_a_cached_404_does_not_show_that_a_hidden_page_is_not_live(adopted, host):
    host.answer("/offer/")
    adopted.page("offer.md", "Offer for Acme", prose("acme"), noindex=True)
    host.deploy(adopted)
    adopted.source("offer.md").unlink()
    assert "[url-lost] /offer/" in host.deploy(adopted, *WHOLE, code=1)


@pytest.mark.parametrize(("status", "guard"), [(401, ""), (503, ""), (404, "offer"), (404, "deal")])
def test_only_an_unguarded_404_shows_that_a_hidden_page_is_not_live(adopted, host, status, guard):
    if guard:
        adopted.write("docs/_redirects", f"/{guard}/* /{guard}/:splat 200! Role=client\n")
        adopted.page("deal.md", "Deal", prose("deal"), noindex=True)
    adopted.page("offer.md", "Offer for Acme", prose("acme"), noindex=True)
    adopted.commit()
    adopted.source("offer.md").unlink()
    record = 200, {}, host.file("/urlhygiene.json").read_bytes()
    host.outage = lambda path: record if path == "/urlhygiene.json" else (status, {}, b"")
    assert "[url-lost] /offer/" in host.deploy(adopted, *WHOLE, code=1)


def test_a_new_page_in_a_hidden_ones_file_does_not_get_its_url(adopted, host):
    adopted.page("offer.md", "Offer for Acme", prose("acme"), noindex=True)
    host.deploy(adopted)
    adopted.rename("offer.md", "clients/acme.md")
    adopted.page("offer.md", "Our Prices", prose("prices"))
    host.deploy(adopted)
    assert not host.file("/offer/").exists()


def test_nor_does_a_new_post_with_a_hidden_ones_title_and_text(pelican, host):
    pelican.configure(url=host.url)
    pelican.page("open.md", "Open", prose("open"))
    pelican.page("a.md", "Notes from the Meetup", prose("notes"), status="hidden")
    host.deploy(pelican)
    pelican.page("b.md", "Notes from the Meetup", prose("notes"))
    host.deploy(pelican)
    assert "notes-from-the-meetup" not in host.file("/feeds/all.atom.xml").read_text()


@pytest.mark.parametrize("kind", ["404", "any URL", "redirect", "refresh"])
def test_a_new_pages_file_name_stays_unknown_where_no_page_was(adopted, host, kind):
    record = 200, {}, host.file("/urlhygiene.json").read_bytes()
    answers = {
        "/urlhygiene.json": record,
        "/old-page/": PAGE,
        "/initech/": {
            "redirect": (301, {"Location": "/old-page/"}, b""),
            "refresh": (200, {}, b'<meta http-equiv="refresh" content="0; url=/old-page/">'),
        }.get(kind),
    }
    host.outage = lambda path: answers.get(path) or (PAGE if kind == "any URL" else (404, {}, b""))
    adopted.page("initech.md", "Good News", prose("news"))
    host.deploy(adopted)
    assert not host.file("/initech/").exists()


def test_a_rename_after_a_small_edit_is_not_taken_for_an_older_copy(adopted, host):
    text = f"# Tools\n\n{prose('a', 200)}\n\n## Steps\n\n{prose('s', 20)}"
    for body in (text, f"{text}\n\n## More\n\n{prose('m', 9)}"):
        adopted.page("a.md", body=body)
        host.deploy(adopted)
    adopted.rename("a.md", "b.md")
    adopted.page("earlier.md", body=text)
    host.deploy(adopted)
    host.last.assert_answers({"/a/": "/b/"})


def test_a_download_that_loses_its_link_and_then_its_file_is_named(adopted, host):
    adopted.source("terms.pdf").write_text("Terms")
    for body in ("[Terms](terms.pdf)", "None"):
        adopted.page("a.md", body=body)
        host.deploy(adopted)
    adopted.source("terms.pdf").unlink()
    assert "[url-lost] /terms.pdf" in host.deploy(adopted)


def test_a_reverted_move_that_a_shallow_clone_cannot_see_is_named(adopted, host):
    adopted.page("a.md", body=prose("a"))
    host.deploy(adopted)
    adopted.source("old.md").unlink()
    adopted.commit()
    adopted.cli("move", "/old-page/", "docs/a.md")
    assert "has a move" not in host.deploy(adopted)
    adopted.git("revert", "--no-edit", "HEAD")
    run_printed(adopted, host.deploy(adopted), "retire")
    assert "has a move" not in host.deploy(adopted)
    host.last.assert_answers({"/old-page/": 410})


def test_a_translation_that_only_the_site_knew_gives_way_to_its_original(mkdocs, host):
    languages = [{"locale": "en", "name": "E", "default": True}, {"locale": "de", "name": "D"}]
    mkdocs.configure(url=host.url, plugins=[{"i18n": {"languages": languages}}])
    mkdocs.build()
    host.deploy(mkdocs)
    mkdocs.page("a.md", "Wren", prose("a"))
    mkdocs.page("a.de.md", "Zaunkoenig", prose("z"))
    host.deploy(mkdocs)
    mkdocs.source("a.de.md").unlink()
    host.deploy(mkdocs)
    host.last.assert_answers({"/de/zaunkoenig/": "/de/wren/"})


def test_suggest_knows_the_lost_pages_that_only_apply_in_ci_has_seen(tmp_path, host):
    site = Html(tmp_path / "project")
    site.apply = partial(site.cli, "apply", "public", "--site-url", host.url)
    site.put("a", "Wren")
    site.build()
    before = {name: site.read(name) for name in ("urls.lock", "urls.snapshot")}
    site.put("b", "Gull")
    site.build()
    host.upload(site)
    for name, text in before.items():
        site.write(name, text)
    site.delete("b")
    site.build()
    assert "\n/b/," in site.cli("suggest").text


def test_suggest_and_import_need_no_lock_and_find_hugos_own_folder(tmp_path, host):
    site = Hugo(tmp_path / "project")
    site.output_name = "target/content"
    site.write("config.toml", f"baseURL = '{host.url}'\npublishDir = '{site.output_name}'\n")
    site.put("old/import-entries", "Import Entries")
    site.put("new/import-entries", "Import Entries")
    site.source("new/import-entries.md").write_text(
        site.source("old/import-entries.md").read_text()
    )
    host.deploy(site)
    shutil.rmtree(site.source("old"))
    site.generate()
    rows = site.cli("suggest").stdout
    assert "\n/old/import-entries/,/new/import-entries/,likely," in rows
    site.cli("import", site.write("review.csv", rows))
    host.deploy(site)
    assert "Import Entries" in host.text_at("/old/import-entries/")


def test_but_a_site_that_nothing_has_recorded_is_pointed_to_init(tmp_path, host):
    site = Hugo(tmp_path / "project")
    site.write("config.toml", f"baseURL = '{host.url}'\n")
    site.put("a", "Wren")
    site.generate()
    for command in (["suggest"], ["import", site.write("list.csv", "old,new\n/a/,gone\n")]):
        assert "urlhygiene init" in site.cli(*command, code=2)
    assert not (site.root / "urls.lock").exists()
