"""The settings and plugins that real Pelican sites have."""

import re
import subprocess
import sys
import time

import pytest
from support.servers import wait_until
from support.sites import URL, environment, run

FEEDS = {"FEED_ALL_ATOM": "feeds/all.atom.xml", "FEED_ALL_RSS": "feeds/all.rss.xml"}


def pattern(url, save_as):
    return {"ARTICLE_URL": url, "ARTICLE_SAVE_AS": save_as}


def feed_ids(site):
    return {
        feed.relative_to(site.output): sorted(
            re.findall(r"<(?:id|guid[^>]*)>(.*?)<", feed.read_text())
        )
        for feed in site.output.rglob("feeds/*.xml")
    }


def assert_clean(site):
    assert [f for f in site.findings("output") if f["severity"] == "error"] == []


@pytest.mark.parametrize(
    "paths", [("{slug}.html", "{slug}/index.html"), ("{slug}/", "{slug}.html")]
)
def test_a_url_that_a_plain_host_does_not_find_the_file_for_is_named(pelican, paths):
    pelican.page("a.md", "Title")
    pelican.configure(**pattern(*paths))
    assert f"cannot serve /{paths[0].format(slug='title')}: the page is saved" in pelican.build()
    assert "the page is saved" not in pelican.build(env={"CF_PAGES": "1"})


DATED = "{date:%Y/%m}/{slug}"
SETUPS = {
    "default": (pattern("{slug}.html", "{slug}.html") | {"THEME": "notmyidea"}, "/{}.html"),
    "dated": (pattern(f"{DATED}/", f"{DATED}/index.html"), "/2024/03/{}/"),
    "extensionless": (pattern("{slug}", "{slug}.html"), "/{}"),
    "index.html": (pattern("{slug}/index.html", "{slug}/index.html"), "/{}/"),
    "relative": ({"RELATIVE_URLS": True}, "/{}/"),
    "typogrify": ({"TYPOGRIFY": True, "FEED_APPEND_REF": True}, "/{}/"),
    "pagination": (
        {"DEFAULT_PAGINATION": 1, "YEAR_ARCHIVE_SAVE_AS": "{date:%Y}/index.html"},
        "/{}/",
    ),
    **{
        f"{layer} cache": (
            {"CACHE_CONTENT": True, "LOAD_CONTENT_CACHE": True, "CONTENT_CACHING_LAYER": layer},
            "/{}/",
        )
        for layer in ("reader", "generator")
    },
    "yaml-metadata": ({"plugins": ["yaml_metadata"]}, "/{}/"),
    "sitemap": ({"plugins": ["sitemap"]}, "/{}/"),
}


@pytest.mark.parametrize("setup", SETUPS)
def test_a_retitle_redirects_and_feed_readers_see_nothing_new(pelican, setup):
    config, shape = SETUPS[setup]
    pelican.write("content/a.md", "Title: The First Title\nDate: 2024-03-05\nTags: x\n\nText.\n")
    rest = "Tips & ``with`` for NASA's Cats\n" + "#" * 40 + "\n\n:date: 2024-03-06\n\n"
    pelican.write("content/b.rst", rest + "`Link <{filename}a.md>`_\n")
    pelican.configure(enabled=False, **FEEDS, **config)
    pelican.build()
    ids = feed_ids(pelican)
    pelican.configure(**FEEDS, **config)
    pelican.build()
    pelican.write("content/a.md", "Title: A Second Title\nDate: 2024-03-05\nTags: x\n\nText.\n")
    result = pelican.build()

    url, other = shape.format("second-title"), shape.format("tips-with-nasas-cats")
    pelican.assert_answers({shape.format(old): url for old in ("the-first-title", "first-title")})
    file = url if url.endswith(("/", ".html")) else f"{url}.html"
    assert pelican.canonicals(file) == [URL + url]
    assert {url, other} <= set(pelican.sitemap())
    assert not [each for each in pelican.sitemap() if "first-title" in each]
    assert feed_ids(pelican) == ids
    atom = pelican.html("/feeds/all.atom.xml")
    assert not re.search(r'href="[^"]*first-title', atom)
    assert ("<priority>" in pelican.html("/sitemap.xml")) == (setup == "sitemap")
    assert "/index2.html" not in pelican.lock
    assert "1 moved" in result
    assert_clean(pelican)


def test_a_changed_article_url_redirects_past_the_stale_file(pelican):
    pelican.configure(**pattern("{slug}.html", "{slug}.html"), **FEEDS)
    pelican.page("a.md", "Some Post")
    pelican.build()
    ids = feed_ids(pelican)
    for url, save_as, right in [
        ("{slug}/", "{slug}/index.html", "/some-post/"),
        ("blog/{slug}/", "blog/{slug}/index.html", "/blog/some-post/"),
    ]:
        pelican.configure({"hosts": ["netlify", "nginx"]}, **pattern(url, save_as), **FEEDS)
        assert "(URL pattern changed)" in pelican.build()
        pelican.assert_answers({"/some-post.html": right})
        assert feed_ids(pelican) == ids


def test_yaml_front_matter_needs_no_other_plugin(pelican):
    pelican.write(
        "content/a.md",
        """\
        ---
        title: "Quoted: A Title"
        slug: "my-slug"
        tags:
          - one, two
          - three
        authors: [Ann, Bo]
        date: 2024-03-05 10:00
        summary: >
          Some *words*.
        cover: {image: x.png}
        ---
        Note: this is the body.
        """,
    )
    pelican.write("content/b.md", "---\nTitle: Challenge #1\nDate: 2024-03-05\nTags: a, b\n---\nx")
    pelican.write("content/c.md", "---\nTitle: Not: YAML\nDate: 2024-03-05\n---\nx")
    pelican.build_strictly()
    assert "Note: this is the body." in pelican.html("/my-slug/")
    assert "<em>words</em>" in pelican.html("/")
    urls = {"/tag/one-two.html", "/tag/three.html", "/tag/b.html", "/author/bo.html"}
    assert urls | {"/challenge-1/", "/not-yaml/"} <= set(pelican.sitemap())


def test_yaml_metadatas_numbers_are_read_as_typed(pelican):
    pelican.configure(plugins=["yaml_metadata"])
    pelican.write("content/a.md", "---\ntitle: A\nslug: 1.10\ndate: 2024-03-05\n---\nx")
    pelican.build()
    assert "/1.10/" in pelican.sitemap()


def test_hidden_draft_and_future_posts(pelican):
    pelican.configure(WITH_FUTURE_DATES=False)
    pelican.page("public.md", "A Public Post")
    pelican.page("hidden.md", "The Hidden Post", status="hidden")
    pelican.page("future.md", "The Future Post", date="2999-01-01")
    for title in ("Draft One", "Draft Two"):
        pelican.page("draft.md", title, "[x](/unfinished/)", status="draft")
        pelican.build()
    assert pelican.canonicals("/drafts/draft-two.html") == []
    pelican.page("draft.md", "Published Now")
    pelican.build()
    pelican.assert_answers({"/the-hidden-post/": 200, "/hidden-post/": 404})
    assert not re.search("drafts|draft-|future", pelican.lock)
    assert not re.search("hidden|draft|future", str(pelican.sitemap()))


def test_url_and_save_as(pelican):
    pelican.page("pages/both.md", "The Both", url="x/", save_as="x/index.html")
    pelican.page("pages/home.md", "The Home", url="", save_as="index.html", status="hidden")
    pelican.page("pages/404.md", "Not Found", save_as="404.html", status="hidden")
    pelican.page("pages/half.md", "The Half Page", url="nowhere/", status="hidden")
    result = pelican.build()
    assert "content/pages/half.md: warning [front-matter] url: has no save_as:" in result
    assert pelican.canonicals("/x/") == [f"{URL}/x/"]
    assert pelican.canonicals("/the-half-page/") == [f"{URL}/the-half-page/"]
    assert pelican.canonicals("/404.html") == []
    assert "404" not in pelican.lock + str(pelican.sitemap())


def test_clashes_with_save_as_or_a_listing_are_findings(pelican):
    pelican.configure(**pattern("{slug}.html", "{slug}.html"))
    pelican.page("a.md", "Post", slug="about")
    pelican.page("pages/b.md", "About", url="about.html", save_as="about.html")
    pelican.page("c.md", "Post", slug="archives")
    result = pelican.build(code=1)
    assert "content/a.md and content/pages/b.md are both at /about.html" in result
    assert "content/c.md and page:archives are both at /archives.html" in result


def test_equal_slugs_under_different_dates_are_fine_and_file_names_are_respected(pelican):
    dated = pattern(f"{DATED}/", f"{DATED}/index.html")
    pelican.configure(**dated)
    pelican.page("a.md", "The Weekly News", date="2024-01-01")
    pelican.page("b.md", "A Weekly News", date="2024-02-01")
    pelican.build()
    assert {"/2024/01/weekly-news/", "/2024/02/weekly-news/"} <= set(pelican.sitemap())
    pelican.configure(**dated, SLUGIFY_SOURCE="basename")
    pelican.build()
    pelican.assert_answers({"/2024/01/weekly-news/": "/2024/01/a/"})


def test_merged_tags_and_dropped_metadata_are_warnings(pelican):
    pelican.page("a.md", "Post One", tags=["F", "F#", "Python"])
    pelican.page("b.md", "Post Two", tags=["F++", "python"])
    pelican.write("content/c.md", "Title: C\nDate: 2024-01-01\nTags:\n  - a\nSlug: lost\n\nText")
    result = pelican.build()
    assert (
        "warning [front-matter] Pelican merges the tags F, F# and F++ into one page, f." in result
    )
    assert "content/c.md: warning [front-matter] Pelican stops reading metadata at '- a'" in result
    assert "2 warnings" in result


@pytest.mark.parametrize("folder", ["output/french", "french"])
def test_a_command_leaves_the_output_of_a_subsite_alone(pelican, folder):
    pelican.configure(plugins=["i18n_subsites"], I18N_SUBSITES={"fr": {"OUTPUT_PATH": folder}})
    pelican.page("a-fr.md", "La visite de la ville", lang="fr")
    pelican.build(code=None)
    before = {path: path.read_bytes() for path in (pelican.root / folder).rglob("*.html")}
    pelican.commit()
    assert "url-lost" not in pelican.cli("plan")
    assert "/fr/" not in pelican.cli("diff", "HEAD")
    assert before
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize("order", [1, -1])
def test_i18n_subsites_in_either_order(pelican, order):
    config = {"I18N_SUBSITES": {"fr": {}}, **FEEDS}

    def write(english, french):
        pelican.page("a.md", english, key="a", lang="en")
        pelican.page("a-fr.md", french, key="a", lang="fr")

    config["ARTICLE_TRANSLATION_ID"] = "key"
    write("The Tour of Town", "La visite de la ville")
    pelican.page("solo.md", "The English Post", key="b")
    pelican.page("marked.md", "The Marked Post", key="c", lang="en")
    pelican.page("pages/about.md", "About the Site", lang="en")
    pelican.configure(enabled=False, plugins=["i18n_subsites"], **config)
    pelican.build()
    ids = feed_ids(pelican)
    pelican.configure(PLUGINS=["pelican_urlhygiene", "i18n_subsites"][::order], **config)
    assert pelican.build().text.count("urlhygiene: ") == 1
    write("The Tour of Town", "Le tour du monde")
    pelican.build()
    pelican.assert_answers(
        dict.fromkeys(["/fr/la-visite-de-la-ville/", "/fr/visite-ville/"], "/fr/tour-monde/")
        | {"/the-tour-of-town/": "/tour-town/"}
    )
    assert any(
        href.endswith("fr/tour-monde/") for href in pelican.select("/tour-town/", "//a/@href")
    )
    assert pelican.canonicals("/fr/tour-monde/") == [f"{URL}/fr/tour-monde/"]
    assert pelican.html("/sitemap.xml").count(f'hreflang="fr" href="{URL}/fr/tour-monde/"') == 2
    assert feed_ids(pelican) == ids


def test_translations_stay_paired(pelican):
    pelican.page("a.md", "The Die Hard Review")
    pelican.page("a-de.md", "The Die Hard Review", lang="de")
    pelican.build()
    assert "Pinned 2 pages" in pelican.cli("pin", "content/a.md")
    assert "moved" not in pelican.build()
    assert f"{URL}/die-hard-review-de.html" in pelican.select("/die-hard-review/", "//a/@href")


def test_attached_files_move_with_their_post(pelican):
    pelican.write("content/pic.png", b"png")
    for title in ("The First Title", "The Second Title"):
        pelican.page("a.md", title, "![x]({attach}pic.png)")
        pelican.build()
    olds = ["/the-first-title/pic.png", "/first-title/pic.png"]
    pelican.assert_answers(dict.fromkeys(olds, "/second-title/pic.png"))


def test_a_stale_page_is_never_taken_for_a_live_one(pelican):
    pelican.write("output/stale/index.html", "<p>From long ago</p>")
    pelican.write("output/mine.html", "<p>Mine</p>")
    pelican.page("a.md", "Some Post", aliases=["/mine.html"])
    assert "cannot serve /mine.html" in pelican.build()
    pelican.build()
    assert pelican.html("/mine.html") == "<p>Mine</p>"
    assert "/stale/" not in pelican.sitemap()
    pelican.assert_answers({"/mine.html": "/some-post/"})
    pelican.page("b.md", "Other Post", "[x](/stale/)")
    assert "the link /stale/ has no target" in pelican.build(code=1)


def test_templates_get_the_first_url(pelican):
    pelican.write("theme/article.html", "<p>{{ article.first_url }} {{ article.url }}</p>")
    pelican.configure(THEME_TEMPLATES_OVERRIDES=["theme"], DISQUS_SITENAME="x")
    pelican.page("a.md", "The First Title")
    assert "Use article.first_url there" in pelican.build()
    pelican.page("a.md", "The Second Title")
    pelican.page("b.md", "Usurper", slug="the-first-title")
    pelican.build()
    pelican.build()
    assert "<p>the-first-title/ second-title/</p>" in pelican.html("/second-title/")


def test_both_configs_from_any_folder_leave_one_history(pelican, tmp_path):
    pelican.configure(url=None)
    publish = pelican.read("pelicanconf.py") + f"SITEURL = '{URL}/blog'\nFEED_ALL_ATOM = 'a.xml'\n"
    pelican.write("publishconf.py", publish + "DELETE_OUTPUT_DIRECTORY = True\n")
    pelican.page(
        "a.md", "The Post Title", tags=["x"], aliases=["/old/"], original_url=f"{URL}/blog/2019/"
    )
    pelican.build("-s", "publishconf.py")
    before = pelican.lock
    for config, cwd in [("publishconf.py", tmp_path), ("pelicanconf.py", pelican.root / "content")]:
        assert "Commit" not in run("pelican", "-s", pelican.root / config, cwd=cwd)
        assert pelican.lock == before
    assert list(tmp_path.rglob("urls.lock")) == [pelican.root / "urls.lock"]


def test_autoreload_reports_and_never_saves_or_fails(pelican, tmp_path):
    log = tmp_path / "log"
    pelican.page("a.md", "The First Title", "[x](/nowhere/)")
    with log.open("w") as file:
        command = [sys.executable, "-m", "pelican", "-r"]
        process = subprocess.Popen(
            command, cwd=pelican.root, env=environment(), stderr=file, stdout=file
        )

    def edit_until(words, **fields):
        """The watcher may not be listening yet, so the edit is repeated."""
        for _ in range(20):
            pelican.page("a.md", **fields)
            if any(words in log.read_text() or time.sleep(0.05) for _ in range(40)):
                return
        pytest.fail(log.read_text())

    try:
        wait_until(lambda: "/nowhere/ has no target" in log.read_text())
        edit_until("control character", title="Bad", aliases=["/a\nb"])
        edit_until("-> /second-title/", title="The Second Title")
        assert process.poll() is None
    finally:
        process.terminate()
        process.wait()
    assert log.read_text().count("Done: ") < 10
    assert not {"urls.lock", "nginx-redirects"} & {path.name for path in pelican.root.iterdir()}


def test_a_site_fresh_from_the_quickstart_is_clean(folder):
    answers = "\n".join(["", "Blog", "Me", "en", "n", "y", "10", "UTC", "n", ""])
    command = [sys.executable, "-m", "pelican.tools.pelican_quickstart"]
    subprocess.run(
        command, cwd=folder.root, input=answers.encode(), check=True, capture_output=True
    )
    folder.write(
        "pelicanconf.py", folder.read("pelicanconf.py") + "\nPLUGINS = ['pelican_urlhygiene']\n"
    )
    folder.write("content/post.md", "Title: My First Post\nDate: 2024-01-01\n\nHello.\n")
    assert "no findings" in run("pelican", "content", "--fatal", "warnings", cwd=folder.root)


def test_a_hash_sign_in_a_value_changes_no_url(pelican):
    pelican.configure(**pattern("{category}/{slug}/", "{category}/{slug}/index.html"))
    fields = "Title: Alpha\nDate: 2024-03-05 # a comment\nCategory: Issue #1\nTags: a #2, web"
    pelican.write("content/a.md", f"---\n{fields}\n---\nx")
    pelican.build()
    assert {"/issue-1/alpha/", "/tag/a-2.html", "/tag/web.html"} <= set(pelican.sitemap())


def test_a_post_does_not_take_a_pages_url_on_the_first_build(pelican):
    pelican.page("a.md", "The Privacy Policy")
    pelican.page("pages/b.md", "Privacy Policy")
    assert "moved" not in pelican.build()
    assert "Commit" not in pelican.build()


def test_turning_netlify_off_takes_its_rules_out_of_the_output(pelican):
    pelican.page("a.md", "The Some Post")
    pelican.build()
    pelican.configure({"hosts": ["nginx"]})
    pelican.build()
    assert pelican.html("/_redirects") == ""


def test_a_folders_url_without_its_slash_is_a_warning(pelican):
    pelican.configure(**pattern("{slug}", "{slug}/index.html"))
    pelican.page("a.md", "Some Post")
    assert "hosts add a slash to 1 URL of a folder, such as /some-post." in pelican.build()


def test_a_format_1_source_with_a_colon_keeps_its_urls(pelican):
    pelican.configure(PATH=".", ARTICLE_EXCLUDES=["output"])
    pelican.write("re:invent.md", "Title: The Big Show\nDate: 2024-03-05\n\nText.")
    pelican.build()
    pelican.write("urls.lock", pelican.lock.replace("%3A", ":").replace("format 2", "format 1"))
    pelican.build_strictly(env={"URLHYGIENE_LOCKED": "1"})
    pelican.assert_answers({"/the-big-show/": "/big-show/"})


def test_a_translation_that_is_retitled_in_unbuilt_commits_keeps_its_own_urls(pelican):
    pelican.configure(
        plugins=["i18n_subsites"], I18N_SUBSITES={"fr": {}}, ARTICLE_TRANSLATION_ID="key"
    )
    pelican.page("a.md", "Town Tour", key="a", lang="en")
    for step, title in [
        ("publish", "Visite Ville"),
        ("commit", "Tour Pays"),
        ("build", "Tour Monde"),
    ]:
        pelican.page("a-fr.md", title, key="a", lang="fr")
        getattr(pelican, step)()
    pelican.assert_answers(
        dict.fromkeys(["/fr/visite-ville/", "/fr/tour-pays/"], "/fr/tour-monde/")
    )


def test_fields_between_dashes_mean_what_they_do_to_pelican_alone(pelican):
    heads = {
        "pages/notes.md": "title: Notes\nsave_as:",
        "a.md": "title: #100days\ndate: 2020-01-02\ntags: #python, #rust",
        "b.md": "title: Beta\ndate: 2020-01-02\nauthor:\n  login: ann",
    }
    for name, head in heads.items():
        pelican.write(f"content/{name}", f"---\n{head}\n---\n\nText")
    pelican.write("content/c.md", "Title: Gamma\nDate: 2020-01-02\n \nUpdate: mended.")

    def pages():
        return {path.relative_to(pelican.output) for path in pelican.output.rglob("*.html")}

    pelican.configure(enabled=False, DISPLAY_PAGES_ON_MENU=False)
    pelican.build()
    alone = pages()
    pelican.configure({"slugs": False}, DISPLAY_PAGES_ON_MENU=False)
    assert "front-matter" not in pelican.build("--delete-output-directory")
    assert pages() == alone
