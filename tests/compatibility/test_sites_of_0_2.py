"""What version 0.2 stored keeps its meaning, in whatever format it is stored today.

`released/0.2/` holds sites as commit 19934d6 left them after a series of edits. Never regenerate
these files. For a site called NAME:

- `NAME/` is its checkout, and `NAME.past` its commits, for `git fast-import`;
- `NAME.live/` is what its last deploy published for the next one to read;
- `NAME.json` is what that commit served: all of it under `released`, and under each other key what
  it served differently in that case. Each of mike's versions has its own, and `mike-1.0/` holds
  the sources of the older one.

These tests see only what a user does. They read no stored file, except to see that it is unchanged.
"""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

import lxml.html
import pytest
from support.deploys import CI
from support.sections import forwards, kept_ids
from support.servers import Netlify, nginx, refresh_target
from support.sites import URL, Site

RELEASED = Path(__file__).parent / "released/0.2"
LOCKED = {"URLHYGIENE_LOCKED": "1"}
CACHE = ".netlify/urlhygiene/urls.lock"


class Released(Site):
    generator, content, output_name = "mkdocs", "docs", "site"
    command = ("mkdocs", "build", "--strict")
    includes = "nginx-redirects"

    def restore(self):
        shutil.copytree(RELEASED / self.name, self.root, dirs_exist_ok=True)
        return self

    def restore_with_commits(self):
        self.git("init", "-q", "-b", "main")
        self.git("fast-import", "--quiet", stdin=(RELEASED / f"{self.name}.past").read_text())
        self.git("reset", "-q", "--hard")
        return self

    def build(self, env=None):
        shutil.rmtree(self.output, ignore_errors=True)
        return self.run_module(*self.command, env=env)

    def stored(self):
        return {file.name: file.read_bytes() for file in self.root.glob("urls.*")}

    def replace(self, name, old, new):
        text = self.source(name).read_text()
        assert old in text
        self.source(name).write_text(text.replace(old, new))

    def edit(self):
        """Rename a page, its title, a heading and a download, so that only content links them."""
        self.rename("owls.md", "night.md")
        self.replace("night.md", "Barn Owls", "Night Hunters")
        self.replace("night.md", "## Diet", "## Prey")
        self.rename("files/calls.pdf", "audio/voices.pdf")
        self.replace("night.md", "files/calls.pdf", "audio/voices.pdf")

    @property
    def answers(self):
        return RELEASED / f"{self.name}.json"

    def assert_serves(self, case="released"):
        cases = json.loads(self.answers.read_text())
        expected = cases["released"] | cases[case]
        for part in ("servers", "static host", "anchors"):
            expected[part] = cases["released"][part] | expected[part]
        found = self.observe(expected["servers"], expected["anchors"])
        for part in expected:
            assert found[part] == expected[part], part

    def observe(self, urls, anchors):
        """Return what visitors, crawlers and feed readers get. URLs include the sub-path."""
        with nginx(self.root / self.includes, self.output, self.base) as server:
            hosts = server, Netlify(self.output, self.base)
            return {
                "servers": {url: answer(hosts, url) for url in urls},
                "static host": {url: self.file_at(url) for url in urls},
                "anchors": {url: self.end_of(server, url) for url in anchors},
                "feeds": self.feed_ids(),
                "sitemap": sorted(map(unquote, self.sitemap())),
            }

    def file_at(self, url):
        file = self.output / (url.removeprefix(self.base)[1:] + "index.html" * url.endswith("/"))
        if not (url.startswith(f"{self.base}/") and file.is_file()):
            return "nothing"
        if file.suffix != ".html":
            return "a feed" if file.suffix == ".xml" else f"the file {file.read_text().split()[0]}"
        page = lxml.html.fromstring(file.read_text())
        if page.xpath("//meta[@http-equiv='refresh']"):
            return f"a refresh to {unquote(urljoin(url, refresh_target(file)))}"
        return f"the page {' '.join(page.findtext('.//title').split())}"

    def end_of(self, server, url):
        """Return where a browser ends up. A redirect's own fragment replaces the visitor's."""
        path, _, name = url.partition("#")
        status, location = server.get(quote(path))
        if status not in (200, 301):
            return str(status)
        landing = urlsplit(unquote(location or path))
        page, name = landing.path.removeprefix(self.base), landing.fragment or name
        if elsewhere := forwards(self, page).get(name):
            return unquote(self.base * elsewhere.startswith("/") + elsewhere)
        name = kept_ids(self, page).get(name, name)
        return landing.path + f"#{name}" * (name in self.select(page, "//@id"))

    def feed_ids(self):
        return {
            file.relative_to(self.output).as_posix(): ids
            for file in sorted(self.output.rglob("*.xml"))
            if (ids := sorted(re.findall(r"<(?:id|guid[^>]*)>(.*?)<", file.read_text())))
        }


def answer(hosts, url):
    found = {host.get(quote(url, "/?=")) for host in hosts}
    return " or ".join(sorted(f"{code} {unquote(to or '')}".strip() for code, to in found))


class Manual(Released):
    name, url = "mkdocs", f"{URL}/docs/"


class Adopted(Released):
    """Adopted by `init`, so its pages are kept at their files' URLs."""

    name = "adopted"


class Blog(Released):
    name, generator, content, output_name = "pelican", "pelican", "content", "output"
    command = ("pelican", "-s", "publishconf.py", "--fatal", "warnings")

    def edit(self):
        super().edit()
        self.replace("night.md", "raptors", "hunters")
        self.replace("night.md", "2024-03-05", "2024-08-09")


class Versioned(Released):
    name, version = "mike", "2.0"

    @property
    def url(self):
        return f"{URL}/{self.version}/"

    @property
    def includes(self):
        return f"nginx-redirects/{self.version}"

    @property
    def answers(self):
        return RELEASED / f"mike-{self.version}.json"

    def build(self, env=None):
        """Build one version, as `mike deploy` does."""
        return super().build({"MIKE_DOCS_VERSION": self.version, **(env or {})})


class Applied(Released):
    name, content = "apply", "pages"

    def build(self, env=None):
        shutil.rmtree(self.output, ignore_errors=True)
        shutil.copytree(self.root / "pages", self.output)
        return self.cli("apply", "site", "--site-url", self.url, env=env)

    def edit(self):
        self.rename("barn-owls", "night-hunters")
        self.rename("files/calls.pdf", "audio/voices.pdf")
        for name in ("index.html", "tags/raptors/index.html"):
            self.replace(name, '"/barn-owls/">Barn Owls', '"/night-hunters/">Night Hunters')
        self.replace("night-hunters/index.html", "Barn Owls", "Night Hunters")
        self.replace("night-hunters/index.html", '"diet">Diet', '"prey">Prey')
        self.replace("night-hunters/index.html", "files/calls.pdf", "audio/voices.pdf")


class Published(Blog):
    """Deployed by CI, which cannot commit, so its lock is behind the live site."""

    name = "published"

    def deploy(self, host):
        """Build, and keep nothing that the build saved beside the sources."""
        committed = self.stored()
        self.build(self.prepare(host))
        for name in self.stored():
            (self.root / name).unlink()
        for name, data in committed.items():
            self.write(name, data)

    def prepare(self, host):
        return {**CI, "LIVE_SITE": host.url}

    def upload(self, host):
        shutil.rmtree(host.folder, ignore_errors=True)
        shutil.copytree(self.output, host.folder)


class OnNetlify(Published):
    name, generator, content, output_name = "netlify", "mkdocs", "docs", "site"
    command, edit = Released.command, Released.edit

    def prepare(self, host):
        """Leave the request that a site's own copy of the 0.2 Build plugin writes."""
        request = {
            "production": True,
            "publish_history": True,
            "publish_dir": str(self.output),
            "production_url": host.url,
            "deploy_urls": [],
        }
        file = self.write(".netlify/urlhygiene/request.json", json.dumps(request))
        return {"URLHYGIENE_NETLIFY": str(file.parent)}


KINDS = {kind.name: kind for kind in (Manual, Adopted, Blog, Versioned, Applied)}


@pytest.fixture(params=KINDS)
def released(request, tmp_path):
    return KINDS[request.param](tmp_path / "project")


def assert_locked_build_changes_nothing(site):
    stored = site.stored()
    site.build(LOCKED)
    site.assert_serves()
    assert site.stored() == stored


def test_a_site_outside_git_is_served_as_it_was(released):
    assert_locked_build_changes_nothing(released.restore())
    released.build()
    released.assert_serves()

    stored = released.stored()
    released.build()
    released.assert_serves()
    assert released.stored() == stored


def test_a_site_in_git_is_served_as_it_was_before_and_after_the_upgrade_is_committed(released):
    assert_locked_build_changes_nothing(released.restore_with_commits())
    released.publish()
    released.assert_serves()

    # From here on, the old formats lie only in git's past.
    assert_locked_build_changes_nothing(released)
    released.edit()
    released.build()
    released.assert_serves("edited")


def test_an_edit_may_come_with_the_upgrade(released):
    released.restore_with_commits().edit()
    released.build()
    released.assert_serves("edited")


@pytest.mark.parametrize("builds_before", [0, 1])
def test_the_snapshot_of_apply_follows_a_rename(tmp_path, builds_before):
    site = Applied(tmp_path).restore()
    for _ in range(builds_before):
        site.build()
    site.edit()
    site.build()
    site.assert_serves("edited")


def test_a_renamed_tag_is_followed_by_the_posts_that_the_lock_names(tmp_path):
    site = Blog(tmp_path).restore()
    site.replace("owls.md", "raptors", "hunters")
    site.build()
    site.assert_serves("retagged")


def test_upgrading_one_version_keeps_the_others_and_a_new_one_inherits(tmp_path):
    site = Versioned(tmp_path).restore()
    site.build()
    site.version = "3.0"
    site.build()
    site.assert_serves()

    shutil.rmtree(site.root / "docs")
    shutil.copytree(RELEASED / "mike-1.0/docs", site.root / "docs")
    site.version = "1.0"
    site.build(LOCKED)
    site.assert_serves()


MEMORIES = {
    "urlhygiene.json": (Published, "released", "edited"),
    "Netlify's cache": (OnNetlify, "released", "edited"),
    "Netlify's live site": (OnNetlify, "with no cache", "edited with no cache"),
}


def remembered_by(memory, folder, host):
    """Restore a site with no git and no other memory, and name its two expected cases."""
    kind, *cases = MEMORIES[memory]
    site = kind(folder).restore()
    if memory != "Netlify's cache":
        shutil.copytree(RELEASED / f"{site.name}.live", host.folder)
        (site.root / CACHE).unlink(missing_ok=True)
    return site, *cases


@pytest.mark.parametrize("memory", MEMORIES)
def test_a_deploy_passes_on_what_the_last_one_remembered(tmp_path, host, memory):
    site, as_it_was, edited = remembered_by(memory, tmp_path / "project", host)
    site.deploy(host)
    site.assert_serves(as_it_was)

    if memory != "Netlify's cache":
        site.upload(host)
        (site.root / CACHE).unlink(missing_ok=True)
    site.edit()
    site.deploy(host)
    site.assert_serves(edited)


@pytest.mark.parametrize("memory", MEMORIES)
def test_the_last_deploy_is_evidence_for_a_rename(tmp_path, host, memory):
    site, _, edited = remembered_by(memory, tmp_path / "project", host)
    site.edit()
    site.deploy(host)
    site.assert_serves(edited)


def test_the_plain_history_that_netlify_published_is_enough(tmp_path, host):
    site, _, _ = remembered_by("Netlify's live site", tmp_path / "project", host)
    host.file("/urlhygiene.json").unlink()
    (site.root / "urls.lock").unlink()
    # Nothing remembers the hidden page, so it needs the changelog's step.
    site.replace("hide.md", "noindex", "slug: marsh-hide\nnoindex")
    site.deploy(host)
    site.assert_serves("from the plain history")
