"""What `apply` leaves in a folder and says of it: twins, failed runs, and advice to paste."""

import gzip
import re
import shlex
import shutil
from itertools import count
from pathlib import Path

import brotli
import pytest
from support.built_sites import Html
from support.sites import URL, prose

from urlhygiene.build.job import Mode
from urlhygiene.errors import UserError
from urlhygiene.folder.applying import apply
from urlhygiene.settings.config import load_config
from urlhygiene.support import files
from urlhygiene.support.progress import silent
from urlhygiene.urls import SiteUrl


def with_twin(site, name, twin, text):
    site.put(name, "Guide", {"Part": f'{text}<a href="/{twin}">Markdown</a>'})
    site.write(f"pages/{twin}", text)


@pytest.mark.parametrize("twin", ["{}/index.md", "{}.md", "{}/index.html.md"])
def test_a_pages_markdown_goes_with_it(tmp_path, twin):
    site = Html(tmp_path)
    with_twin(site, "old", twin.format("old"), prose("a"))
    site.build()
    site.source(twin.format("old")).unlink()
    site.delete("old")
    with_twin(site, "new", twin.format("new"), f"{prose('a')} Edited.")
    for run in (site.build, site.apply, site.build):
        assert "url-lost" not in run()
        site.assert_answers({f"/{twin.format('old')}": f"/{twin.format('new')}"})
        assert site.read(f"public/{twin.format('old')}").endswith("Edited.")


TWINS_HOOK = """
import gzip, pathlib, mkdocs.plugins

def on_post_page(html, page, config):
    path = pathlib.Path(page.file.abs_dest_path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".md").write_text(page.markdown)
    path.with_suffix(".html.gz").write_bytes(gzip.compress(html.encode()))
"""


def test_a_plugins_build_keeps_twins_too(mkdocs):
    mkdocs.write("hook.py", TWINS_HOOK)
    mkdocs.configure(hooks=["hook.py"])
    for title, heading in [("First Title", "Old"), ("Second Title", "New")]:
        mkdocs.page("a.md", title, f"## {heading}\n\n{prose('a')}")
        mkdocs.build()
    assert mkdocs.read("site/first-title/index.md").startswith("## New")
    packed = (mkdocs.output / "second-title/index.html.gz").read_bytes()
    assert b'<span id="old"' in gzip.decompress(packed)


@pytest.mark.parametrize(("suffix", "form"), [(".gz", gzip), (".br", brotli)])
def test_a_compressed_twin_agrees_with_its_page(tmp_path, suffix, form):
    site = Html(tmp_path)
    site.put("a", "A")
    site.write(
        f"pages/a/index.html{suffix}", form.compress(site.read("pages/a/index.html").encode())
    )
    site.build()
    assert site.canonicals("/a/") == [f"{URL}/a/"]
    packed = (site.output / f"a/index.html{suffix}").read_bytes()
    assert form.decompress(packed) == (site.output / "a/index.html").read_bytes()


def test_our_own_files_are_not_published_by_a_generator_that_copies_everything(tmp_path):
    site = Html(tmp_path)
    site.put("secret-offer", "Offer")
    site.write("urlhygiene.yml", "redirects: {/old/: /secret-offer/}")
    site.build()
    site.cli("baseline", "public")
    written, ours = site.files(), ["urls.lock", "urls.snapshot", "urls.baseline", "urlhygiene.yml"]
    for name in (*ours, "nginx-redirects/maps.conf", "nginx-redirects/server.conf"):
        site.write(f"public/{name}", site.read(name))
    site.apply("--dry-run")
    assert (site.output / "urls.lock").exists()
    assert "Commit" not in site.apply()
    assert site.files().keys() == written.keys()
    site.write("public/urlhygiene.yml", "# A sample for our readers")
    site.apply()
    assert "sample" in site.read("public/urlhygiene.yml")


def test_a_run_inside_the_output_is_refused(tmp_path):
    site = Html(tmp_path)
    site.generate()
    before = site.files()
    inside = Html.__new__(Html)
    vars(inside).update(vars(site), root=site.output)
    assert "Run this from the folder above" in inside.cli("apply", ".", code=2)
    assert site.files() == before


def changed_site(root):
    """One with a moved page, heading, download and feed, which is built and not yet applied."""
    site = Html(root)
    for name, heading in (("old", "Setup"), ("new", "Install")):
        shutil.rmtree(site.root / "pages"), shutil.rmtree(site.output, ignore_errors=True)
        link = f'<a href="/{name}/">Guide</a> <a href="/{name}.zip">Zip</a>'
        site.write("pages/index.html", site.text("Home", {}, top=link))
        site.put(name, "Guide", {heading: prose("a"), "More": prose("b")})
        site.write(f"pages/{name}.zip", b"zip")
        site.write(f"pages/{name}/index.html.gz", gzip.compress(b""))
        entry = f"<link>{URL}/{name}/</link><guid>{URL}/{name}/</guid>"
        site.write(f"pages/{name}.xml", f"<rss><channel><item>{entry}</item></channel></rss>")
        site.build() if name == "old" else site.generate()
    return site


@pytest.mark.parametrize("is_killed", [False, True], ids=["a full disk", "a kill"])
def test_a_run_that_stops_at_any_write_can_be_repeated(tmp_path, monkeypatch, is_killed):
    start, real = changed_site(tmp_path / "start").root, files.replace

    def run(name, stop_at=None):
        root, writes = tmp_path / name, count()
        if not root.exists():
            shutil.copytree(start, root)

        def replace(path, data, **options):
            if next(writes) == stop_at:
                if is_killed:
                    Path(path).parent.mkdir(parents=True, exist_ok=True)
                    Path(path).with_name(".urlhygiene-0123456789ab.tmp").write_bytes(data[:5])
                raise UserError("stopped")
            real(path, data, **options)

        monkeypatch.chdir(root)
        monkeypatch.setattr(files, "replace", replace)
        apply(root / "public", SiteUrl(URL), load_config(None), Mode.BUILD, silent)
        found = (path for path in root.rglob("*") if path.is_file())
        return {str(path.relative_to(root)): path.read_bytes() for path in found}, next(writes)

    monkeypatch.delenv("CI", raising=False)
    undisturbed, writes = run("whole")
    assert writes > 10
    assert f"<guid>{URL}/old/<".encode() in undisturbed["public/old.xml"]
    for at in range(writes):
        with pytest.raises(UserError, match="stopped"):
            run(str(at), at)
        assert run(str(at))[0] == undisturbed, at


def test_a_run_that_fails_for_a_finding_can_be_repeated(tmp_path):
    site = changed_site(tmp_path)
    site.write("public/broken.html", site.text("Broken", {}, top='<a href="/none/">x</a>'))
    site.apply(code=1)
    (site.output / "broken.html").unlink()
    site.apply()
    site.assert_answers({"/old.zip": "/new.zip", "/old.xml": "/new.xml", "/old/": "/new/"})


def commands_in(result):
    found = re.findall(r"`(urlhygiene [^`]+)`|[: ] (urlhygiene (?!found)[a-z]+.*)", result.text)
    return [shlex.split(quoted or plain)[1:] for quoted, plain in found]


def test_each_command_that_a_run_prints_can_be_pasted(tmp_path):
    site = Html(tmp_path / "site")
    site.put("a", "Alpha", {"One": prose("1"), "Two": prose("2")}), site.put("b", "Beta")
    site.write("pages/feed.xml", "<rss></rss>")
    site.build()
    site.put("a", "Alpha", {"One": prose("1")}), site.delete("b"), site.source("feed.xml").unlink()
    site.put("c", "Beta", {"Links": "".join(f'<a href="/no/{n}/">x</a>' for n in range(60))})
    results = [site.build(code=1), site.cli("history")]
    results += (site.cli(each, code=2) for each in ("plan", "lock", "check", "baseline"))
    assert not any(re.search(r"\b(?:built|feed|page):\S", each.text) for each in results)
    printed = {tuple(words) for each in results for words in commands_in(each)}
    assert {words[0] for words in printed} == {
        "apply",
        "baseline",
        "check",
        "move",
        "retire",
        "forget",
    }
    for at, words in enumerate(each for each in printed if "<" not in " ".join(each)):
        copy = Html(shutil.copytree(site.root, tmp_path / str(at)))
        assert copy.cli(*words, code=None).code in ((0, 1) if "public" in words else (0,)), words
    assert site.apply("--all", code=1).text.count("[link-broken]") == 60


def test_diff_says_that_it_needs_a_run(tmp_path):
    site = Html(tmp_path)
    site.put("a", "Alpha")
    site.git("init", "-q", "-b", "main")
    site.publish()
    site.delete("a")
    result = site.cli("diff", "HEAD")
    assert "no changes" not in result
    assert "urlhygiene apply public --dry-run" in result.stdout


def test_the_page_that_the_home_page_refreshes_to_is_where_links_start(tmp_path):
    site = Html(tmp_path)
    site.write("pages/index.html", '<meta http-equiv="Refresh" content="0; url=intro/" />')
    for name, link in ("prices", '<a href="/prices/">It</a>'), ("secret", ""):
        site.write(
            "pages/intro/index.html", site.text("Intro", {}, top=f'<a href="/setup/">x</a>{link}')
        )
        site.put("setup", "Setup")
        site.put(name, "Prices", {"Part": prose("prices")})
        result = site.build(code=None)
        site.delete(name)
    assert "has moved to a URL that is not listed" in result
    assert site.sitemap().keys() == {"/intro/", "/setup/"}
    assert "secret" not in site.read("public/_redirects")


@pytest.mark.parametrize(("first", "other"), [("en", "de"), ("v2", "v1.4")])
def test_and_so_are_the_other_languages_or_versions(tmp_path, first, other):
    site = Html(tmp_path)
    site.write("pages/index.html", f'<meta http-equiv="Refresh" content="0; url={first}/" />')
    for name in "old", "new":
        for top in first, other:
            site.write(
                f"pages/{top}/index.html", site.text(top, {}, top=f'<a href="{name}/">x</a>')
            )
            site.put(f"{top}/{name}", f"Guide {top}", {"Part": prose(top[::-1])})
        site.build()
        site.delete(f"{first}/{name}")
        site.delete(f"{other}/{name}")
    site.assert_answers({f"/{other}/old/": f"/{other}/new/"})


def test_a_themes_label_is_not_forwarded_to_the_next_page_that_has_it(tmp_path):
    site = Html(tmp_path)
    for name in "kiln", "probe":
        site.put(name, name, {"Use": f'{prose(name)} <a id="menu" href="#"></a>'})
    site.build()
    site.delete("probe")
    site.cli("retire", "/probe/")
    site.put("relay", "relay", {"Use": f'{prose("relay")} <a id="menu" href="#"></a>'})
    assert "/relay/#menu" not in site.build()


def test_the_licences_of_a_hashed_script_come_and_go_with_it(tmp_path):
    site = Html(tmp_path)
    for digest in "249dc530", "db7769d1":
        file = site.write(f"pages/js/main.{digest}.js.LICENSE.txt", "MIT")
        assert "no findings" in site.build()
        file.unlink()
