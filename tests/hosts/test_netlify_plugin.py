"""The sample sites, and the Netlify Build plugin under Netlify's own build runner."""

import json
import re
import shlex
import shutil
import sys
from contextlib import contextmanager

import pytest
from support.deploys import static_host
from support.netlify_runner import netlify_runner
from support.servers import Netlify, free_port, mock_site, nginx_test
from support.sites import URL, Folder, MkDocs, prose, run
from support.tools import REPOSITORY

PUBLISHED = "/.well-known/urlhygiene.lock"
RECORD = "/urlhygiene.json"
SAMPLES = {
    "mkdocs": ("site", "docs/guide/install.md", "Installing on Linux", "/guide/{}/"),
    "pelican": ("output", "content/tomatoes.md", "Growing Tomatoes in a Cold Frame", "/{}/"),
}
FIRST_SLUGS = {"mkdocs": "installing-linux", "pelican": "growing-tomatoes-cold-frame"}


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    with netlify_runner(tmp_path_factory.mktemp("runner") / "log") as build:
        yield build


class Sample(Folder):
    def __init__(self, top, name, runner=None):
        built = shutil.ignore_patterns("site", "output", "nginx-redirects", ".netlify")
        for part in ("plugins", f"sample_sites/{name}"):
            shutil.copytree(REPOSITORY / part, top / part, ignore=built)
        super().__init__(top / "sample_sites" / name)
        output, self.page, self.title, self.shape = SAMPLES[name]
        self.name, self.output, self.committed = name, self.root / output, self.read("urls.lock")
        self.live = {}
        self.runner = runner

    def retitle(self, title):
        self.write(self.page, self.read(self.page).replace(self.title, title))
        self.title = title

    @contextmanager
    def live_site(self):
        def answer(path):
            found = self.live.get(path.partition("?")[0])
            return 200 if found else 404, {}, found or b""

        with mock_site(answer) as self.address:
            yield

    def deploy(self, context="production", code=0, **env):
        """Like Netlify, start from what is committed."""
        self.write("urls.lock", self.committed)
        shutil.rmtree(self.output, ignore_errors=True)
        return self.runner(self.root, context, code=code, env={"URL": self.address, **env})

    def go_live(self):
        self.live = {RECORD: (self.output / RECORD[1:]).read_bytes()}

    def clear_cache(self):
        shutil.rmtree(self.root / ".netlify/cache")

    def answer(self, slug):
        return Netlify(self.output).get(self.shape.format(slug))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_site_builds_clean_with_its_committed_history(tmp_path, name):
    sample = Sample(tmp_path, name)
    command = (
        ["mkdocs", "build", "--strict"] if name == "mkdocs" else ["pelican", "-s", "publishconf.py"]
    )
    assert "no findings" in run(*command, cwd=sample.root, env={"URLHYGIENE_LOCKED": "1"})
    example = sample.read("nginx.conf").replace("listen 80", f"listen 127.0.0.1:{free_port()}")
    for top in ("/srv/tidewatch", "/srv/allotment"):
        example = example.replace(top, str(sample.root))
    assert nginx_test(example) == ""


def test_the_demo_shows_redirects_and_leaves_the_samples_alone():
    before = Folder(REPOSITORY / "sample_sites").snapshot()
    result = run(sys.executable, "scripts/demo.py", cwd=REPOSITORY)
    assert "/guide/installing-linux/ /guide/installing-debian-ubuntu/ 301!" in result
    assert "/growing-tomatoes-cold-frame/ /early-tomatoes-cold-climate/ 301!" in result
    assert Folder(REPOSITORY / "sample_sites").snapshot() == before


@pytest.mark.parametrize(("name", "memory"), [("mkdocs", "cache"), ("pelican", "published copy")])
def test_two_retitles_with_no_commit_both_redirect(tmp_path, runner, name, memory):
    sample = Sample(tmp_path, name, runner)
    # Users have copied the plugin as it was first released.
    shutil.copy(
        REPOSITORY / "tests/compatibility/released/netlify/index.js", tmp_path / "plugins/netlify"
    )
    with sample.live_site():
        sample.deploy()
        for title in ("Middle Title", "Last Title"):
            if memory == "published copy":
                sample.go_live()
                sample.clear_cache()
            sample.retitle(title)
            result = sample.deploy()
    last = sample.shape.format("last-title")
    assert sample.answer(FIRST_SLUGS[name]) == sample.answer("middle-title") == (301, last)
    assert f"    {sample.shape.format('middle-title')} -> {last}" in result  # the deploy summary


def test_previews_and_failed_deploys_leave_no_trace(tmp_path, runner):
    sample = Sample(tmp_path, "mkdocs", runner)
    with sample.live_site():
        sample.retitle("Preview Title")
        sample.deploy("deploy-preview")
        assert sample.read("urls.lock") == sample.committed
        sample.retitle("Broken Title")
        sample.write("docs/broken.md", '<a href="/nowhere/">x</a>')
        sample.write(
            "netlify.toml", sample.read("netlify.toml").replace('build"', 'build || true"')
        )
        result = sample.deploy(code=1)
    assert "error [link-broken]" in result.text.partition("Error message")[2]
    assert not list((sample.root / ".netlify").rglob("urls.lock"))


def test_a_deploy_fails_if_the_python_plugin_did_not_run(tmp_path, runner):
    sample = Sample(tmp_path, "pelican", runner)
    sample.write(
        "pelicanconf.py", sample.read("pelicanconf.py").replace("pelican_urlh", "misspelt")
    )
    with sample.live_site():
        assert "urlhygiene did not run" in sample.deploy(code=1)


# The rest is the Python half alone, which needs no runner.


def netlify_build(site, address, *, code=0, cache=None, **request):
    given = {"production": True, "publish_history": True, "publish_dir": str(site.output)}
    site.write("talk/request.json", json.dumps(given | {"production_url": address} | request))
    for name in ("urls.lock", "report.json"):
        (site.root / "talk" / name).unlink(missing_ok=True)
    if cache:
        site.write("talk/urls.lock", cache)
    return site.build(code=code, env={"URLHYGIENE_NETLIFY": str(site.root / "talk")})


@pytest.mark.parametrize(
    "answer",
    [(500, {}, b""), (200, {}, b"text"), (200, {"Content-Length": 99}, b"# urlhygiene history")],
    ids=["error", "not a history", "cut short"],
)
def test_an_unreadable_copy_fails_the_build_unless_there_is_another(mkdocs, answer):
    with mock_site(lambda _: answer) as address:
        result = netlify_build(mkdocs, address, code=1)
        assert "cannot know which URLs are published" in result
        assert "URLHYGIENE_DEPLOY=force" in json.loads(mkdocs.read("talk/report.json"))["failure"]
        netlify_build(mkdocs, address, production=False)
        assert "could not be read" in netlify_build(
            mkdocs, address, cache=mkdocs.read("talk/urls.lock")
        )
        netlify_build(mkdocs, address, publish_history=False)
    assert not (mkdocs.output / RECORD[1:]).exists()


def test_a_cleared_cache_is_no_first_deploy(mkdocs):
    mkdocs.build()
    netlify_build(mkdocs, "", publish_history=False)
    mkdocs.page("a.md", "Later Title")
    assert "urls.lock lacks /later-title/" in netlify_build(
        mkdocs, "", publish_history=False, code=1
    )


def test_the_published_copy_names_nothing_unlisted_and_can_be_imported(pelican):
    pelican.page("a.md", "Public Post", tags=["x"])
    pelican.page("secret.md", "Hidden Post", status="hidden")
    pelican.page("draft.md", "Draft Post", status="draft")
    with mock_site(lambda _: (404, {}, b"")) as address:
        netlify_build(pelican, address)
    copy = pelican.html(RECORD)
    assert not (pelican.output / PUBLISHED[1:]).exists()
    assert "/public-post/" in copy
    assert not any(word in copy for word in ("secret", "hidden", "draft"))
    assert "/hidden-post/" in pelican.read("talk/urls.lock")
    (pelican.root / "urls.lock").unlink()
    with mock_site(lambda _: (200, {}, copy.encode())) as address:
        pelican.cli("import", address + RECORD)
    assert "/public-post/" in pelican.lock


def test_the_committed_history_wins_a_conflict(mkdocs):
    mkdocs.page("a.md", "First Title")
    mkdocs.page("b.md")
    mkdocs.build()
    lines = ["/a/ docs/a.md first", "/first-title/ docs/a.md", "/middle/ docs/a.md"]
    cache = "\n".join(["# urlhygiene history, format 2", *lines])
    mkdocs.source("a.md").unlink()
    mkdocs.cli("move", "a.md", "b.md")
    netlify_build(mkdocs, "", cache=cache, publish_history=False)
    mkdocs.assert_answers({"/first-title/": "/b/", "/middle/": "/b/"})


def test_a_preview_keeps_productions_canonicals(mkdocs):
    preview = "https://deploy-preview-1.site.example"
    mkdocs.configure(url=preview)
    netlify_build(mkdocs, URL, production=False, publish_history=False, deploy_urls=[preview])
    assert mkdocs.canonicals("/") == [f"{URL}/"]


def test_rules_go_to_the_top_of_the_published_folder(mkdocs):
    mkdocs.configure(url=f"{URL}/docs/", site_dir="site/docs")
    mkdocs.page("a.md", "Some Title")
    netlify_build(mkdocs, URL, publish_history=False)
    assert Netlify(mkdocs.output).get("/docs/a/") == (301, "/docs/some-title/")


def test_a_site_that_answers_every_path_with_a_page_needs_a_lock_or_a_cache(mkdocs):
    with mock_site(lambda _: (200, {}, b"<!doctype html>")) as address:
        assert "Commit the lock" in netlify_build(mkdocs, address, code=1)
        mkdocs.build()
        netlify_build(mkdocs, address)


def test_the_copy_that_the_first_release_published_is_read(mkdocs):
    copy = b"# urlhygiene history, format 1\n/a/\tdocs/a.md\tfirst\n/middle/\tdocs/a.md\n"
    mkdocs.page("a.md", "Last Title")
    with mock_site(
        lambda path: (200, {}, copy) if path == PUBLISHED else (404, {}, b"")
    ) as address:
        netlify_build(mkdocs, address)
    mkdocs.assert_answers({"/middle/": "/last-title/"})


def test_a_site_below_the_top_is_remembered_with_no_cache(mkdocs, tmp_path):
    mkdocs.configure(url=f"{URL}/docs/", site_dir="site/docs")
    with static_host(tmp_path / "www") as host:
        for title in ("First Title", "Middle Title", "Last Title"):
            mkdocs.page("a.md", title)
            (mkdocs.root / "urls.lock").unlink(missing_ok=True)
            netlify_build(mkdocs, host.url)
            shutil.copytree(mkdocs.output, host.folder, dirs_exist_ok=True)
    assert Netlify(mkdocs.output).get("/docs/middle-title/") == (301, "/docs/last-title/")
    assert "/middle-title/" in mkdocs.html(f"/docs{RECORD}")


def test_two_sites_in_one_build_each_have_their_record_and_rules(tmp_path):
    top, sites = Folder(tmp_path), {name: MkDocs(tmp_path / name) for name in ("en", "fr")}
    request = {"production": True, "publish_history": False, "publish_dir": str(tmp_path / "site")}
    top.write("talk/request.json", json.dumps(request))
    for step in ("first", "middle", "last"):
        shutil.rmtree(tmp_path / "site", ignore_errors=True)
        (tmp_path / "talk/report.json").unlink(missing_ok=True)
        for name, site in sites.items():
            site.configure(url=f"{URL}/{name}/", site_dir=f"../site/{name}")
            site.page(f"{name}.md", f"{step} {name}", prose(name), slug=f"{step}-{name}")
            (site.root / "urls.lock").unlink(missing_ok=True)
            site.build(env={"URLHYGIENE_NETLIFY": str(tmp_path / "talk")})
    for name in sites:
        answer = Netlify(tmp_path / "site").get(f"/{name}/middle-{name}/")
        assert answer == (301, f"/{name}/last-{name}/")
        assert f"/middle-{name}/ -> /last-{name}/" in top.read("talk/report.json")


def test_the_cache_goes_along_when_the_site_moves_to_another_folder(mkdocs, tmp_path):
    for title in ("Middle", "Last"):
        mkdocs.page("a.md", title)
        (mkdocs.root / "urls.lock").unlink(missing_ok=True)
        talk = {"URLHYGIENE_NETLIFY": str(tmp_path / "talk")}
        given = {"production": True, "publish_history": False, "publish_dir": str(mkdocs.output)}
        Folder(tmp_path).write("talk/request.json", json.dumps(given))
        mkdocs.build(env=talk)
        (tmp_path / "talk/report.json").unlink()
        mkdocs.root = mkdocs.root.rename(tmp_path / title)
    mkdocs.assert_answers({"/middle/": "/last/"})


@pytest.mark.parametrize(("verb", "answer"), [("retire", 410), ("move", "/"), ("forget", 404)])
def test_the_printed_command_works_where_no_lock_has_the_url(mkdocs, verb, answer):
    def deploy(code=0):
        cache = mkdocs.read("talk/urls.lock") if (mkdocs.root / "talk").exists() else None
        committed = mkdocs.lock
        result = netlify_build(mkdocs, "", code=code, cache=cache, publish_history=False)
        mkdocs.write("urls.lock", committed)
        return result

    mkdocs.build()
    deploy()
    for title in ("First Title", "Second Title"):
        mkdocs.page("a.md", title)
        deploy()
    mkdocs.source("a.md").unlink()
    printed = re.search(rf"urlhygiene ({verb} /.*)", deploy(code=1).text)[1]
    mkdocs.cli(*shlex.split(printed.replace("<new page>", "index.md")))
    deploy()
    mkdocs.assert_answers({"/first-title/": answer, "/second-title/": answer})


def test_a_committed_history_that_lags_behind_misleads_no_deploy(mkdocs):
    def deploy(code=0):
        cache = mkdocs.root / "talk/urls.lock"
        mkdocs.write("urls.lock", committed)
        mkdocs.commit()
        remembered = cache.read_text() if cache.exists() else None
        return netlify_build(mkdocs, "", code=code, cache=remembered, publish_history=False)

    for name in "abd":
        mkdocs.page(f"{name}.md", f"Page {name}{name}", prose(name))
    mkdocs.build()
    mkdocs.commit()
    committed = mkdocs.lock
    mkdocs.rename("d.md", "e.md")
    mkdocs.page("a.md", "Retitled Page", prose("a"))
    deploy()
    mkdocs.page("d.md", "Unrelated Page", prose("u"))
    mkdocs.page("b.md", "Page bb", prose("b"), slug="page-aa")
    deploy()
    mkdocs.assert_answers({"/d/": "/page-dd/", "/a/": "/retitled-page/"})
    mkdocs.source("a.md").unlink()
    assert "[url-lost] /retitled-page/" in deploy(code=1)
