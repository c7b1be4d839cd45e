"""The themes and plugins that real MkDocs sites have."""

import gzip
import json
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support.servers import free_port, is_listening, request, wait_until
from support.sites import URL, environment, prose, run

MATERIAL = {"name": "material", "font": False}
LINKS = '[a](guide/install.md#part) <a href="guide/install/">b</a> [c](/guide/install/)'


def retitle_and_check(site, folder="/guide/", ending="/"):
    """Build, retitle and build again. A strict `check` then reads the output afresh."""
    for title in ("The First Title", "The Second Title"):
        site.page("guide/install.md", title, "## Part\n\n[home](../index.md)")
        site.build()
    url = f"{folder}second-title{ending}"
    site.assert_answers({f"{folder}first-title{ending}": url, f"{folder}install{ending}": url})
    assert site.canonicals(url) == [URL + url]
    assert url in site.sitemap()
    assert not [each for each in site.sitemap() if re.search("first-title|install|404", each)]
    index = json.loads((site.output / "search/search_index.json").read_text())
    assert url[1:] in [entry["location"] for entry in index["docs"]]
    assert [f for f in site.findings("site") if f["severity"] != "info"] == []


@pytest.mark.parametrize("theme", ["mkdocs", "readthedocs", MATERIAL], ids=str)
def test_themes(mkdocs, theme):
    nav = ["index.md", "guide/install.md", {"By URL": "guide/install/"}]
    mkdocs.configure(theme=theme, plugins=["search"], nav=nav)
    mkdocs.page("index.md", body=LINKS)
    retitle_and_check(mkdocs)
    assert not [href for href in mkdocs.select("/", "//a/@href") if "install" in href]
    assert mkdocs.canonicals("/404.html") == []
    packed = gzip.decompress((mkdocs.output / "sitemap.xml.gz").read_bytes())
    assert packed == (mkdocs.output / "sitemap.xml").read_bytes()


@pytest.mark.parametrize(
    "plugins",
    [
        ["awesome-nav", "section-index"],
        [{"minify": {"minify_html": True}}, "tags"],
        [{"gen-files": {"scripts": ["gen.py"]}}, "literate-nav", "mkdocstrings"],
    ],
    ids=["awesome-nav and section-index", "minify and tags", "gen-files and mkdocstrings"],
)
def test_plugins(mkdocs, plugins):
    mkdocs.configure(theme=MATERIAL, plugins=["search", *plugins])
    mkdocs.page("index.md", body=LINKS, tags=["x"])
    mkdocs.page("guide/index.md", "An Index Stays Put")
    mkdocs.page("tags.md", "All the Tags", "<!-- material/tags -->")
    mkdocs.write("docs/guide/.nav.yml", "title: Guide\nnav: [index.md, install.md]")
    mkdocs.write("shapes.py", 'def area():\n    """The area."""\n')
    mkdocs.write(
        "gen.py",
        """
        import mkdocs_gen_files
        for name, mode, text in [
            ("api.md", "w", "---\\ntitle: The Python API\\n---\\n::: shapes"),
            ("guide/install.md", "a", "\\n[area][shapes.area]"),
            ("SUMMARY.txt", "w", ""),
            ("guide/nav.md", "w", "* [Install](install.md)"),
        ]:
            with mkdocs_gen_files.open(name, mode) as file:
                file.write(text)
        """,
    )
    retitle_and_check(mkdocs)
    if "mkdocstrings" in plugins:
        assert "../../python-api/#shapes.area" in mkdocs.select("/guide/second-title/", "//a/@href")
    if "tags" in plugins:
        assert "all-tags/#tag:x" in mkdocs.select("/", "//a/@href")


def test_literate_navs_summary_is_no_fault(mkdocs):
    mkdocs.configure(plugins=["literate-nav"])
    mkdocs.page("a.md", "The Page Title")
    mkdocs.write("docs/SUMMARY.md", "* [Home](index.md)\n* [A](a.md)\n")
    mkdocs.build_strictly()
    assert "page-title/" in mkdocs.select("/", "//a/@href")
    assert set(mkdocs.sitemap()) == {"/", "/page-title/"}


def test_without_directory_urls_and_after_changing_that(mkdocs):
    mkdocs.configure(plugins=["search"], use_directory_urls=False)
    retitle_and_check(mkdocs, ending=".html")
    mkdocs.configure({"hosts": ["netlify", "nginx"]})  # a plain host's copy would come first
    mkdocs.build()
    olds = ["/guide/second-title.html", "/guide/first-title.html"]
    mkdocs.assert_answers(dict.fromkeys(olds, "/guide/second-title/"))


def test_excluded_pages_drafts_and_the_404_page_are_not_recorded(mkdocs):
    mkdocs.configure(exclude_docs="private.md", draft_docs="draft.md", use_directory_urls=False)
    for name in ("private", "draft", "404"):
        mkdocs.page(f"{name}.md", f"The {name} page")
    mkdocs.page("index-page.md", "Index")
    assert "the title 'Index' gives no usable slug" in mkdocs.build()
    assert not re.search("private|draft|404", mkdocs.lock + str(mkdocs.sitemap()))
    assert mkdocs.canonicals("/404.html") == []


def test_headings_give_slugs_only_when_asked(mkdocs):
    mkdocs.page("a.md", body="```\n# not this\n```\n\n# The `with` [Statement](index.md) { #id }")
    assert "moved" not in mkdocs.build()
    mkdocs.configure({"slugs": {"headings": True}})
    assert "/a/ -> /with-statement/" in mkdocs.build()


def test_tidy_paths_cures_url_structure_with_images_and_links_intact(mkdocs):
    mkdocs.page("User Guide/My_Page.md", body='![a](Pic.png) <img src="../Pic.png"> [i](index.md)')
    mkdocs.page("User Guide/index.md", body='<a href="My_Page/">a</a> <img srcset="Pic.png 2x">')
    mkdocs.write("docs/User Guide/Pic.png", b"")
    assert "slugs.tidy_paths" in mkdocs.build(code=1)
    mkdocs.configure({"slugs": {"tidy_paths": True}})
    mkdocs.build()
    mkdocs.assert_answers({"/User%20Guide/My_Page/": "/user-guide/my-page/"})
    assert (
        mkdocs.select("/user-guide/my-page/", "//p/img/@src") == ["../../User%20Guide/Pic.png"] * 2
    )
    assert {finding["severity"] for finding in mkdocs.findings("site")} <= {"info"}


def test_a_new_page_never_moves_an_old_one_or_captures_its_links(mkdocs):
    mkdocs.page("z.md", "Tips for Cats", prose("cat"))
    mkdocs.build()
    mkdocs.page("z.md", "Feline Advice", prose("cat"))
    mkdocs.page("a.md", "Tips for Cats")
    mkdocs.page("b.md", "Feline Advice")
    mkdocs.page("c.md", "Care of Dogs")
    mkdocs.page("d.md", "Care for Dogs")
    assert "warning [slug-fallback] /feline-advice/ is not free" in mkdocs.build()
    fuller = {"/tips-for-cats/", "/care-of-dogs/", "/care-for-dogs/"}
    assert set(mkdocs.sitemap()) == {"/", "/feline-advice/", "/b/", *fuller}
    mkdocs.page("e.md", slug="tips-cats")
    assert "/tips-cats/ belonged to docs/z.md, and now shows docs/e.md" in mkdocs.build()


def test_a_page_and_a_static_file_or_a_case_twin_collide(mkdocs):
    mkdocs.page("a.md", slug="legacy")
    mkdocs.write("docs/legacy/index.html", "<p>Old</p>")
    mkdocs.page("b.md", slug="Twin")
    mkdocs.page("c.md", slug="twin")
    result = mkdocs.build(code=1)
    assert "docs/a.md and docs/legacy/index.html are both at /legacy/" in result
    assert "docs/b.md and docs/c.md are at /Twin/ and /twin/" in result


def test_a_typo_in_front_matter_is_reported_and_moves_nothing(mkdocs):
    mkdocs.page("a.md", "Some Title")
    mkdocs.build()
    mkdocs.write("docs/a.md", "---\ntitle: Some Title: Part 2\n---\nText")
    mkdocs.write("docs/b.md", "\n---\ntitle: After a Blank Line\n---\nText")
    result = mkdocs.build()
    assert "docs/a.md: warning [front-matter] MkDocs ignores the front matter" in result
    assert "docs/b.md: warning [front-matter]" in result
    assert set(mkdocs.sitemap()) == {"/", "/some-title/", "/b/"}


def test_a_themes_noindex_keeps_a_page_out_of_the_sitemap(mkdocs):
    mkdocs.configure(theme={"name": "mkdocs", "custom_dir": "theme"})
    mkdocs.write("theme/hidden.html", '<meta name="robots" content="noindex, follow"><p>x')
    mkdocs.page("a.md", template="hidden.html")
    mkdocs.build()
    assert set(mkdocs.sitemap()) == {"/"}


def test_files_that_a_plugin_writes_beside_a_page_move_with_it(mkdocs):
    hook = "def on_post_page(output, page, config):\n"
    hook += "    from mkdocs.utils import write_file\n"
    hook += "    write_file(b'text', page.file.abs_dest_path.replace('.html', '.md'))\n"
    mkdocs.write("hook.py", hook)
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.page("a.md", "Some Title")
    mkdocs.build()
    mkdocs.assert_answers({"/a/index.md": "/some-title/index.md"})


def test_an_encrypted_page_keeps_its_name_and_its_anchors_go_unchecked(mkdocs):
    passwords = {"staff": "correct-Horse-battery-staple-9182-xyzzy-plugh"}
    mkdocs.configure(plugins=[{"encryptcontent": {"password_inventory": passwords}}])
    mkdocs.page("x7f3.md", "Merger Plan", "## Part\n\nText.", level="staff")
    mkdocs.page("a.md", body="[Part](x7f3.md#part)")
    assert "link-anchor" not in mkdocs.build()
    mkdocs.assert_answers({"/x7f3/": 200, "/merger-plan/": 404})


def test_a_heading_that_only_an_encrypted_page_had_is_not_published(mkdocs):
    mkdocs.configure(plugins=["encryptcontent"])
    password = {"password": "correct-Horse-battery-staple-9182-xyzzy-plugh"}
    mkdocs.publish()
    for heading, fields in (("Takeover", password), ("Plans", password), ("Plans", {})):
        mkdocs.page("a.md", "Notes", f"## {heading}\n\n{prose('a')}", **fields)
        mkdocs.publish()
    assert mkdocs.files_with("takeover") == set()


def test_a_language_that_is_dropped_is_named_as_the_cause(mkdocs):
    languages = [{"locale": "en", "name": "E", "default": True}, {"locale": "fr", "name": "F"}]
    mkdocs.configure(plugins=[{"i18n": {"languages": languages}}])
    mkdocs.build()
    mkdocs.configure(plugins=[{"i18n": {"languages": languages[:1]}}])
    assert "no longer built for the language fr" in mkdocs.build(code=1)


def test_a_posts_slug_may_start_with_a_slash(mkdocs):
    mkdocs.configure(plugins=["blog"], theme="material")
    mkdocs.write("docs/blog/posts/a.md", "---\ndate: 2024-03-05\nslug: /lead\n---\n# Lead\n")
    mkdocs.build()
    mkdocs.assert_answers({"/blog/2024/03/05/lead/": 200})


def test_materials_blog_and_its_feed(mkdocs):
    rss = {
        "use_git": False,
        "match_path": "blog/posts/.*",
        "date_from_meta": {"as_creation": "date"},
    }
    plugins = ["search", {"blog": {"pagination_per_page": 1}}, {"rss": rss}]

    def post(name, title, category="News", more=""):
        text = f"---\ndate: 2024-03-05\ncategories: [{category}]\n{more}---\n# {title}\n\nText"
        mkdocs.write(f"docs/blog/posts/{name}.md", text)

    def feed(tag):
        return sorted(
            re.findall(f"<{tag}[^>]*>([^<]*/blog/[^<]*)<", mkdocs.html("/feed_rss_created.xml"))
        )

    post("a", "The First Post")
    post("b", "A Second Post")
    post("c", "A Draft", more="draft: true\n")
    mkdocs.configure(theme=MATERIAL, plugins=plugins, enabled=False)
    mkdocs.build()
    ids = feed("guid")
    mkdocs.configure(theme=MATERIAL, plugins=plugins)
    retitle_and_check(mkdocs)
    post("a", "The Opening Post", "Updates")
    post("b", "A Second Post", "Updates")
    mkdocs.build()

    day = "/blog/2024/03/05"
    mkdocs.assert_answers(
        dict.fromkeys([f"{day}/the-first-post/", f"{day}/first-post/"], f"{day}/opening-post/")
        | {"/blog/category/news/": "/blog/category/updates/"}
        | dict.fromkeys(["/blog/page/2/", "/blog/archive/2024/page/2/"], 200)
    )
    assert mkdocs.canonicals("/blog/page/2/") == [f"{URL}/blog/page/2/"]
    assert not re.search("draft|/page/", mkdocs.lock)
    assert len(ids) == 2
    assert feed("guid") == ids
    assert f"{URL}{day}/opening-post/" in feed("link")

    post("d", "Twin Post of Mine")
    post("e", "Twin Post of Mine")
    result = mkdocs.build(code=1)
    assert "[url-collision] docs/blog/posts/d.md and docs/blog/posts/e.md are both at" in result


@pytest.mark.parametrize("layout", ["suffix", "folder"])
def test_static_i18n(mkdocs, layout):
    def name(stem, language):
        return f"{stem}.{language}.md" if layout == "suffix" else f"{language}/{stem}.md"

    languages = [
        {"locale": "en", "name": "English", "default": True},
        {"locale": "fr", "name": "F"},
    ]
    i18n = {"i18n": {"docs_structure": layout, "languages": languages}}
    mkdocs.configure(theme=MATERIAL, plugins=["search", i18n])
    mkdocs.rename("index.md", name("index", "en"))
    mkdocs.page(name("tour", "en"), "The Tour of the Site")
    mkdocs.page(name("tour", "fr"), "La visite de la ville")
    mkdocs.page(name("intro", "en"))
    mkdocs.page(name("solo", "en"), "The English Page", aliases=["/alone/"])
    assert "would move 4 pages" in mkdocs.cli("plan")
    assert mkdocs.build().text.count("urlhygiene: ") == 1
    assert "../fr/visite-ville/" in mkdocs.select("/tour-site/", "//a[@hreflang='fr']/@href")
    assert "../../tour-site/" in mkdocs.select("/fr/visite-ville/", "//a[@hreflang='en']/@href")
    assert mkdocs.html("/sitemap.xml").count(f'hreflang="fr" href="{URL}/fr/visite-ville/"') == 2
    assert "fr/visite-ville/" in mkdocs.html("/search/search_index.json")

    mkdocs.rename(name("intro", "en"), name("start/intro", "en"))
    mkdocs.page(name("tour", "fr"), "Le tour du monde")
    mkdocs.page(name("solo", "fr"), "La page traduite")
    mkdocs.build()
    mkdocs.assert_answers(
        {
            "/intro/": "/start/intro/",
            "/fr/intro/": "/fr/start/intro/",
            "/fr/tour/": "/fr/tour-monde/",
            "/fr/visite-ville/": "/fr/tour-monde/",
            "/fr/english-page/": "/fr/page-traduite/",
            "/alone/": "/english-page/",
        }
    )
    assert mkdocs.canonicals("/fr/tour-monde/") == [f"{URL}/fr/tour-monde/"]
    mkdocs.source(name("solo", "fr")).unlink()
    mkdocs.build()
    mkdocs.assert_answers({"/fr/page-traduite/": "/fr/english-page/"})
    assert [f for f in mkdocs.findings("site") if f["severity"] != "info"] == []
    assert {path.name for path in mkdocs.root.iterdir()} == {
        *("docs", "site", "mkdocs.yml", "urls.lock", "urls.snapshot", "nginx-redirects")
    }


def test_mkdocs_redirects_beside_us(mkdocs):
    maps = {"old.md": "guide/install.md", "dead.md": "none.md"}
    mkdocs.configure(plugins=["search", {"redirects": {"redirect_maps": maps}}])
    mkdocs.page("index.md", body='<a href="old/">x</a>')
    retitle_and_check(mkdocs)
    mkdocs.assert_answers({"/old/": "/guide/second-title/"})
    assert "/old/" not in mkdocs.sitemap()
    mkdocs.page("live.md", slug="old")
    assert "error [redirect] the redirect from /old/ would hide docs/live.md" in mkdocs.build(
        code=1
    )


def with_maps(site, maps, settings=None):
    site.configure(settings, plugins=[{"redirects": {"redirect_maps": maps}}], url=site.url)


@pytest.mark.parametrize("has_lock", [True, False])
def test_the_rules_of_mkdocs_redirects_outlast_that_plugin(docs, host, has_lock):
    docs.page("a.md", body=f"## Part\n\n{prose('a')}")
    docs.page("b.md", body=prose("b"))
    docs.page("secret.md", noindex=True)
    maps = {"part.md": "a.md#part", "door.md": "secret.md", "full.md": f"{host.url}/a/#part"}
    for first in ("b.md", "a.md"):
        with_maps(docs, {"old.md": first, **maps})
        if has_lock:
            docs.build()
        host.deploy(docs)
    docs.configure(url=host.url)
    docs.rename("a.md", "c.md")
    assert "no findings" in host.deploy(docs)
    host.last.assert_answers({"/old/": "/c/", "/door/": 404})
    host.last.assert_answers(dict.fromkeys(["/part/", "/full/"], "/c/#part"))


@pytest.mark.parametrize("run", [lambda site: site.build(), lambda site: site.cli("lock")])
def test_a_rule_of_mkdocs_redirects_that_no_deploy_had_is_not_recorded(docs, host, run):
    docs.build()
    host.deploy(docs)
    docs.page("new.md", body=f"## Part\n\n{prose('new')}")
    with_maps(docs, {"initech.md": "index.md", "part.md": "new.md#part"})
    run(docs)
    with_maps(docs, {})
    docs.source("new.md").unlink()
    run(docs)
    host.deploy(docs)
    host.last.assert_answers({"/initech/": 404, "/part/": 404})


def test_a_locked_build_needs_no_line_for_a_rule_of_mkdocs_redirects(mkdocs):
    mkdocs.publish()
    with_maps(mkdocs, {"old.md": "index.md"}, {"locked": True})
    mkdocs.build(env={"CI": "true"})
    mkdocs.assert_answers({"/old/": "/"})


def test_an_imported_redirect_follows_its_page_though_mkdocs_redirects_still_lists_it(mkdocs):
    mkdocs.configure(plugins=[{"redirects": {"redirect_maps": {"old.md": "page.md"}}}])
    mkdocs.page("page.md", body=prose("page"))
    mkdocs.cli("import", "mkdocs.yml")
    mkdocs.publish()
    mkdocs.rename("page.md", "renamed.md")
    assert "no findings" in mkdocs.build()
    mkdocs.assert_answers({"/old/": "/renamed/"})


@pytest.mark.parametrize("canonical", [None, "latest"])
def test_mike_keeps_each_versions_history_apart(mkdocs, canonical):
    mike = {"mike": {"canonical_version": canonical}}
    mkdocs.configure(theme=MATERIAL, plugins=[mike], url=f"{URL}/docs/")

    def deploy(version):
        return run("mike", "deploy", version, cwd=mkdocs.root)

    def published(name):
        return mkdocs.git("show", f"gh-pages:{name}").stdout

    mkdocs.page("a.md", "The First Title")
    mkdocs.page("dropped.md")
    mkdocs.commit()
    mkdocs.cli("move", "--add", "/moved/", "a.md#x", env={"MIKE_DOCS_VERSION": "1.0"})
    deploy("1.0")
    mkdocs.page("a.md", "The Second Title")
    mkdocs.source("dropped.md").unlink()
    result = deploy("2.0")
    assert "url-lost" not in result
    assert "/latest/dropped/ will be lost once 2.0 is latest" in result
    mkdocs.cli("move", "--add", "/dropped/", "a.md", env={"MIKE_DOCS_VERSION": "2.0"})
    assert "will be lost" not in deploy("2.0")
    assert "/docs/2.0/first-title/ /docs/2.0/second-title/ 301!" in published("2.0/_redirects")
    assert "/docs/2.0/moved/ /docs/2.0/second-title/#x 301!" in published("2.0/_redirects")
    assert f"{URL}/docs/{canonical or '2.0'}/second-title/" in published("2.0/sitemap.xml")
    assert "/docs/1\\.0/a" in mkdocs.read("nginx-redirects/1.0/maps.conf")
    assert re.search("^/dropped/\tdocs/dropped.md\tfirst\t.*\tversion=1.0$", mkdocs.lock, re.M)
    assert "[url-lost] /dropped/" in run("mike", "deploy", "1.0", cwd=mkdocs.root, code=1)


@contextmanager
def serving(site, *arguments):
    port, log = free_port(), site.root.parent / "log"
    command = [sys.executable, "-m", "mkdocs", "serve", "-a", f"127.0.0.1:{port}", *arguments]
    with log.open("w") as file:
        process = subprocess.Popen(command, cwd=site.root, env=environment(), stderr=file)
    try:
        wait_until(lambda: is_listening(port))
        yield (lambda path: request(port, path)[1]), log.read_text
    finally:
        process.terminate()
        process.wait()


@pytest.mark.parametrize("flag", ["--strict", "--clean"])
def test_serve_reports_on_each_save_and_never_saves_or_fails(mkdocs, flag):
    mkdocs.page("a.md", "The First Title", '<a href="/nowhere/">x</a>')
    with serving(mkdocs, "--livereload", flag) as (get, log):
        assert "url=../first-title/" in get("/a/")
        mkdocs.page("a.md", "The Second Title", '<a href="/elsewhere/">x</a>')
        wait_until(lambda: "/elsewhere/ has no target" in log())
        assert "url=../second-title/" in get("/first-title/")
        mkdocs.page("a.md", "Bad", slug="../x")
        wait_until(lambda: "'..' segment" in log())
        assert "Bad" in get("/a/")
        # One save can be seen as two changes. A rebuild loop would be dozens.
        assert 3 <= log().count("Building documentation...") <= 5
    assert {path.name for path in mkdocs.root.iterdir()} == {"docs", "mkdocs.yml"}


def test_a_dirty_build_is_a_preview(mkdocs):
    mkdocs.page("a.md", "Some Title", '<a href="/nowhere/">x</a>')
    for _ in range(2):
        assert "1 redirect, 1 error" in mkdocs.build("--dirty")
    assert not (mkdocs.root / "urls.lock").exists()


def test_a_strict_build_that_fails_for_another_reason_saves_nothing(mkdocs):
    mkdocs.build()
    before = mkdocs.lock
    mkdocs.page("a.md", "New Page")
    mkdocs.configure({"rules": {"link-broken": False}}, nav=["index.md", "missing.md"])
    mkdocs.build_strictly(code=1)
    assert mkdocs.lock == before


def test_a_site_fresh_from_mkdocs_new_is_clean(folder):
    run("mkdocs", "new", ".", cwd=folder.root)
    folder.write("mkdocs.yml", folder.read("mkdocs.yml") + "plugins: [search, urlhygiene]\n")
    folder.write("docs/post.md", "---\ntitle: My First Post\n---\nHello.\n")
    assert "no findings" in run("mkdocs", "build", "--strict", cwd=folder.root)


def test_raw_links_survive_the_deeper_url_of_an_id(mkdocs):
    mkdocs.configure({"slugs": {"with_id": True}})
    mkdocs.page("p/a.md", "Some Title", '<a href="../b/">b</a> <img src="../pic.png">', id=1)
    mkdocs.page("p/b.md")
    mkdocs.write("docs/p/pic.png", b"")
    mkdocs.build()
    assert mkdocs.select("/p/1/some-title/", "//p/a/@href|//p/img/@src")[:2] == [
        "../../b/",
        "../../pic.png",
    ]
    mkdocs.source("p/pic.png").unlink()
    assert "pic.png has no target" in mkdocs.build(code=1)


def test_an_alias_frees_a_url_at_once(mkdocs):
    for title in ("Install Guide", "Other Title"):
        mkdocs.page("a.md", title)
        mkdocs.build()
    mkdocs.page("b.md", "Install Guide", aliases=["/install-guide/"])
    assert "now shows docs/b.md" in mkdocs.build()
    assert "Commit" not in mkdocs.build()


def test_a_slug_does_not_take_the_users_own_redirect_unnoticed(mkdocs):
    mkdocs.write("docs/_redirects", "/old-name/ / 301\n")
    mkdocs.page("a.md", "Old Name")
    assert "_redirects:1: error [redirect] the redirect from /old-name/ no longer" in mkdocs.build(
        code=1
    )
