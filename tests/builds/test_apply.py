"""`apply` on plain HTML, and the commands that work with its history alone."""

import re
import shutil

import pytest
from support.built_sites import Html
from support.servers import mock_site
from support.sites import URL, MkDocs, Pelican, prose


@pytest.fixture
def site(tmp_path):
    site = Html(tmp_path)
    site.put("a", "Alpha", {"One": prose("one"), "Two": prose("two")})
    site.put("b", "Beta")
    site.build()
    return site


def rename_a(site, name="c"):
    site.delete("a")
    site.put(name, "Gamma", {"One": prose("one"), "Two": prose("two", 50)})


def test_a_line_of_the_snapshot_changes_only_with_its_page(site):
    before = site.read("urls.snapshot")
    assert len("".join(before.split("\n"))) < 2000
    site.put("a", "Alpha", {"One": prose("one").replace("one7 ", "typo "), "Two": prose("two")})
    site.write(
        "pages/b/index.html", site.read("pages/b/index.html").replace("<body>", "<body>Menu")
    )
    site.build()
    assert site.read("urls.snapshot") == before
    site.put("a", "Alpha", {"One": prose("rewritten"), "Two": prose("two")})
    site.build()
    changed = set(site.read("urls.snapshot").split("\n")) - set(before.split("\n"))
    assert sorted(line.split("\t")[0] for line in changed) == ["page", "section"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: b"",
        lambda text: bytes(range(256)),
        lambda text: text.replace("text=", "text=!").replace("\n\n", "").encode()[:200],
        lambda text: text.replace("format 2", "format 9").encode(),
    ],
)
def test_an_unusable_snapshot_only_means_a_question(site, damage):
    site.write("urls.snapshot", damage(site.read("urls.snapshot")))
    site.put("b", "Beta", {"More": prose("more")})
    site.apply("--dry-run")
    rename_a(site)
    assert "urlhygiene move /a/ " in site.build(code=1)
    site.cli("move", "/a/", "/c/")
    site.apply()
    site.assert_answers({"/a/": "/c/"})


def test_a_snapshot_is_read_however_it_was_saved_or_merged(site):
    text = site.read("urls.snapshot")
    merged = f"<<<<<<< ours\n{text}=======\n{text}>>>>>>> theirs\n"
    site.write("urls.snapshot", merged.replace("\n", "\r\n").encode("utf-16"))
    rename_a(site)
    site.build()
    site.assert_answers({"/a/": "/c/"})


def test_a_stale_snapshot_does_not_undo_a_swap(site):
    stale = site.read("urls.snapshot")
    rename_a(site)
    site.build()
    site.rename("b/index.html", "x.html")
    site.rename("c/index.html", "b/index.html")
    site.rename("x.html", "c/index.html")
    site.build()
    site.assert_answers({"/a/": "/b/"})
    site.write("urls.snapshot", stale)
    site.build()
    site.assert_answers({"/a/": "/b/"})


def test_a_page_with_a_near_twin_is_asked_about(site):
    shared = prose("shared", 200)
    for name in ("linux", "mac"):
        site.put(name, name, {"Steps": f"{shared} {prose(name, 10)}"})
    site.build()
    site.delete("linux")
    site.put("windows", "windows", {"Steps": f"{shared} {prose('windows', 10)}"})
    assert "/linux/ was published" in site.build(code=1)


def test_a_page_is_known_by_the_source_that_it_names(site):
    link = '<a rel="edit" href="https://code.example/o/r/edit/main/text/page.md">Edit</a>'
    site.write("pages/x/index.html", site.text("Before", {"A": prose("x")}, top=link))
    site.build()
    assert "/x/\ttext/page.md" in site.lock
    site.delete("x")
    site.write("pages/y/index.html", site.text("After", {"B": prose("y")}, top=link))
    (site.root / "urls.snapshot").unlink()
    site.build()
    site.assert_answers({"/x/": "/y/"})


def test_sections_files_and_links_follow_and_a_second_run_changes_nothing(site):
    links = '<a href="/a/#two">Two</a> <a href="/{}">Guide</a>'
    site.put("b", "Beta", {"Usage": prose("b") + links.format("guide.pdf")})
    site.write("pages/guide.pdf", "%PDF")
    site.build()
    site.rename("guide.pdf", "files/manual.pdf")
    site.put("a", "Alpha", {"One": prose("one")})
    site.put("b", "Beta", {"Usage": prose("b") + links.format("files/manual.pdf")})
    site.put("d", "Delta", {"Second": prose("two")})
    site.build()
    for _ in range(2):
        site.assert_answers({"/guide.pdf": "/files/manual.pdf"})
        assert site.select("/b/", "//a/@href")[0] == "/d/#second"
        assert site.select("/a/", "//*[@id='two']/a/@href") == ["../d/#second"]
        assert {"guide.pdf", "urlhygiene.js"} <= {path.name for path in site.output.iterdir()}
        before = site.files()
        site.apply()
        assert site.files() == before


def test_a_dry_run_writes_nothing(site):
    rename_a(site)
    shutil.rmtree(site.output)
    site.generate()
    before = site.files()
    assert "/a/ -> /c/" in site.apply("--dry-run")
    assert site.files() == before
    shutil.rmtree(site.output / "b")
    assert "[url-lost]" in site.apply("--dry-run", code=1)


def test_canonicals_and_the_sitemap_are_kept_where_they_are_right(site):
    heads = {
        "own": f"{URL}/own/index.html",
        "away": "https://other.example/x",
        "dead": f"{URL}/no/",
    }
    heads |= {"copy": f"{URL}/a/", "relative": "/relative/"}
    for name, href in heads.items():
        head = f"<link rel=canonical href={href}>"
        site.write(
            f"pages/{name}/index.html", site.text(name, {"Text": '<a href="/b/">b</a>'}, head)
        )
    rename_a(site)
    entries = (
        f"<url><loc>{URL}{url}</loc><lastmod>2020-02-02</lastmod></url>"
        for url in ("/", "/a/", "/c/", "/away/")
    )
    site.write(
        "pages/sitemap.xml",
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(entries)}</urlset>',
    )
    site.build()
    right = heads | {"dead": f"{URL}/dead/", "copy": f"{URL}/c/", "relative": f"{URL}/relative/"}
    assert {name: site.canonicals(f"/{name}/")[0] for name in heads} == right
    assert site.sitemap() == {"/": "2020-02-02", "/c/": "2020-02-02"}


def test_a_sitemap_of_bare_paths_is_mended(site):
    site.put("guide", "Guide")
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in ("/guide/", "/dead/"))
    space = "http://www.sitemaps.org/schemas/sitemap/0.9"
    site.write("pages/sitemap.xml", f'<urlset xmlns="{space}">{entries}</urlset>')
    site.build()
    assert re.findall("<loc>(.*?)</loc>", site.html("/sitemap.xml")) == [f"{URL}/guide/"]


def test_a_revert_loses_no_url(site):
    site.write(".gitignore", "public/\nnginx-redirects/\n")
    site.git("init", "-q", "-b", "main")
    site.commit()
    rename_a(site)
    site.build()
    site.commit()
    site.git("revert", "--no-edit", "HEAD")
    assert "back from git" in site.build()
    site.assert_answers({"/c/": "/a/"})


def test_published_remembers_what_no_commit_has(site):
    live = {}
    with mock_site(lambda _: (200, {}, live["json"]) if live else (404, {}, b"")) as address:
        site.write("urlhygiene.yml", f"published: {address}\n")
        committed = {name: site.read(name) for name in ("urls.lock", "urls.snapshot")}
        for old, new in (("a", "c"), ("c", "d")):
            site.rename(old, new)
            site.build(env={"CI": "true"})
            live["json"] = (site.output / "urlhygiene.json").read_bytes()
            for name, text in committed.items():
                site.write(name, text)
    site.assert_answers({"/a/": "/d/", "/c/": "/d/"})


def test_a_locked_run_saves_nothing(site):
    site.write("urlhygiene.yml", "locked: true\n")
    site.apply()
    before = site.lock, site.read("urls.snapshot")
    site.put("new", "New")
    assert "urlhygiene apply" in site.build(code=1)
    assert (site.lock, site.read("urls.snapshot")) == before


def test_the_commands_need_only_the_history(site):
    site.put("docs/x", "X"), site.put("docs/y", "Y"), site.put("secret", "Secret")
    site.build()
    shutil.rmtree(site.output)
    (site.root / "urls.snapshot").unlink()
    site.cli("move", "/a/", "/b/#usage")
    site.cli("move", "/docs/", "/manual/")
    site.cli("forget", "/secret/")
    site.cli("move", "/b/#older", "/b/#usage")
    site.cli("retire", "/ancient/", "--add")
    site.write("list.csv", "/imported/,/b/\n")
    site.cli("import", "list.csv")
    assert "301 to /manual/x/" in site.cli("history", "/docs/x/")
    assert "not in the history" in site.cli("retire", "/typo/", code=2)
    assert "urlhygiene apply" in site.cli("plan", code=2)

    site.delete("a"), site.delete("secret"), site.rename("docs", "manual")
    site.build()
    moves = {"/a/": "/b/#usage", "/docs/y/": "/manual/y/", "/imported/": "/b/"}
    site.assert_answers({**moves, "/secret/": 404, "/ancient/": 410})
    assert site.select("/b/", "//h2/span/@id") == ["older"]
    with site.hosts() as (nginx, _):
        assert "none wrong" in site.cli("verify", nginx.url)


@pytest.mark.parametrize("generator", [MkDocs, Pelican])
def test_a_plugin_takes_over_a_history_with_no_sources(tmp_path, generator):
    plain, html = generator(tmp_path), Html(tmp_path)
    plain.configure(enabled=False)
    html.output_name = plain.output_name
    for name in ("first", "second"):
        for each in plain.root.glob(f"{plain.content}/first.md"):
            each.unlink()
        plain.page(f"{name}.md", f"The {name} Title", prose("same"))
        shutil.rmtree(plain.output, ignore_errors=True)
        plain.build()
        html.apply("--site-url", URL, code=None)
    plain.configure()
    assert "belonged to" not in plain.build_strictly()
    assert "built:" not in plain.lock
    olds = ["/first/", "/second/"] if generator is MkDocs else ["/the-first-title/"]
    plain.assert_answers(dict.fromkeys(olds, "/second-title/"))


def test_no_page_is_taken_for_a_listing_by_its_path(site):
    site.put("guide/search", "Search"), site.put("api/authors/create", "Create")
    site.put("tags/python", "Python")
    site.build()
    for name in ("guide/search", "api/authors/create", "tags/python"):
        site.delete(name)
    result = site.build(code=1)
    assert result.text.count("error [url-lost]") == 3


def test_a_second_run_on_the_same_folder_leaves_the_snapshot_alone(site):
    before = site.read("urls.snapshot")
    assert "Commit" not in site.apply()
    assert site.read("urls.snapshot") == before


def test_the_home_page_tells_the_host_though_more_pages_name_another(folder):
    canonical = '<head><link rel="canonical" href="https://{}"></head>'.format
    folder.write("out/index.html", canonical("site.example/") + '<a href="/c/">C</a>')
    for name in "ab":
        folder.write(f"out/{name}/index.html", canonical(f"other.example/{name}/"))
    folder.write("out/c/index.html", "<head><title>C</title></head>")
    folder.cli("apply", "out")
    assert 'href="https://site.example/c/"' in folder.read("out/c/index.html")


def test_one_pages_original_elsewhere_is_not_the_sites_address(folder):
    folder.write("out/index.html", '<head><title>Home</title></head><a href="/a/">A</a>')
    folder.write("out/a/index.html", '<link rel="canonical" href="https://other.example/blog/a/">')
    folder.write("out/sitemap.xml", "<urlset><url><loc>https://site.example/</loc></url></urlset>")
    folder.cli("apply", "out")
    assert 'href="https://site.example/"' in folder.read("out/index.html")
