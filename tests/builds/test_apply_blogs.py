"""`apply` on a blog: its feeds, their ids and its listings, also across a change of generator."""

import os
import re
import shutil

import pytest
from support.built_sites import Html, Hugo
from support.plain_host import PlainHost
from support.sites import URL, Pelican, prose

from urlhygiene.folder import feeds

POSTS = {"one": ["red"], "two": ["red", "Deep Blue"], "three": ["Deep Blue"], "four": ["red"]}


def post(site, name, topic, **fields):
    fields = {"date": f"2024-03-0{len(topic)}", "tags": POSTS[topic], **fields}
    text = site.text(f"On {topic}", {"Part": prose(topic)}, **fields)
    site.write(f"content/posts/{name}.md", text)


def ids(site, file):
    return {each.link: each.id for each in feeds.entries((site.output / file).read_bytes())}


def add_config(site, lines):
    site.write("config.toml", site.read("config.toml") + lines)


@pytest.fixture
def blog(tmp_path):
    site = Hugo(tmp_path)
    for name in POSTS:
        post(site, name, name)
    site.build()
    return site


def test_feeds_are_followed_to_another_name(blog):
    add_config(blog, "[outputFormats.RSS]\nbaseName = 'feed'\n")
    assert "url-lost" not in blog.build()
    folders = ["/", "/posts/", "/tags/", "/tags/red/", "/tags/deep-blue/"]
    blog.assert_answers({f"{each}index.xml": f"{each}feed.xml" for each in folders})
    assert blog.read("public/index.xml") == blog.read("public/feed.xml")
    before = blog.files()
    blog.apply()
    assert blog.files() == before


def atom(*links):
    entries = (f'<entry><link href="{URL}{e}"/><id>urn:x:{e}</id></entry>' for e in links)
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'


def json_feed(*links):
    items = ",".join(f'{{"id": "{URL}{each}", "url": "{URL}{each}"}}' for each in links)
    return f'{{"version": "https://jsonfeed.org/version/1.1", "items": [{items}]}}'


def test_a_feed_is_followed_to_another_folder_and_format(tmp_path):
    site = Html(tmp_path)
    site.put("a", "A"), site.put("b", "B")
    site.write("pages/atom.xml", atom("/a/", "/b/"))
    site.build()
    site.source("atom.xml").unlink()
    site.write("pages/news/feed.json", json_feed("/a/", "/b/"))
    site.build()
    site.assert_answers({"/atom.xml": "/news/feed.json"})
    assert [*ids(site, "news/feed.json").values()] == ["urn:x:/a/", "urn:x:/b/"]


def test_a_feed_with_other_entries_is_a_question_that_move_answers(tmp_path):
    site = Html(tmp_path)
    site.put("a", "A"), site.put("b", "B")
    site.write("pages/feeds/news.atom.xml", atom("/a/"))
    site.build()
    site.source("feeds/news.atom.xml").unlink()
    site.write("pages/index.xml", atom("/b/"))
    result = site.build(code=1)
    assert "/feeds/news.atom.xml was published" in result
    assert "feed:" not in result.text.replace("that feed:", "")
    site.cli("move", "/feeds/news.atom.xml", "/index.xml")
    site.apply()
    site.assert_answers({"/feeds/news.atom.xml": "/index.xml"})


def test_a_post_that_moves_keeps_its_id_and_no_other_byte_changes(blog):
    for name in ("uno", "eins"):
        for old in blog.source("posts").glob("[ou]n[eo].md"):
            old.unlink()
        post(blog, name, "one")
        shutil.rmtree(blog.output)
        blog.generate()
        written = blog.read("public/tags/red/index.xml")
        blog.apply()
        new, first = (f"<guid>{URL}/posts/{each}/</guid>" for each in (name, "one"))
        assert new in written
        assert blog.read("public/tags/red/index.xml") == written.replace(new, first)


def test_a_post_keeps_its_id_when_an_alias_merges_another_into_it(blog):
    before = ids(blog, "index.xml")
    blog.delete("posts/one")
    post(blog, "two", "two", aliases=["/posts/one/"])
    blog.build()
    blog.assert_answers({"/posts/one/": "/posts/two/"})
    assert ids(blog, "index.xml").items() < before.items()


@pytest.mark.parametrize("is_cleaned", [True, False])
def test_each_bundle_takes_its_own_files_along(blog, is_cleaned):
    for name in ("a", "b"):
        text = blog.text(name, {"Part": f"{prose(name)} [It](guide.pdf) ![It](cover.png)"})
        blog.write(f"content/old/{name}/index.md", text)
        blog.write(f"content/old/{name}/guide.pdf", "the same in both" if is_cleaned else name)
        blog.write(f"content/old/{name}/cover.png", f"picture {name}")
    blog.build()
    blog.rename("old", "new")
    blog.build(clean=is_cleaned)
    blog.build()
    files = ("a/guide.pdf", "b/guide.pdf", "a/cover.png", "b/cover.png")
    blog.assert_answers({f"/old/{each}": f"/new/{each}" for each in files})


def test_a_new_edition_goes_along_with_its_page_and_no_other_file_does(blog):
    text = blog.text("Trip", {"Part": f"{prose('trip')} [It](maps/route.pdf) [That](list.pdf)"})
    blog.write("content/trip/index.md", text)
    blog.write("content/trip/maps/route.pdf", "first edition")
    blog.write("content/trip/list.pdf", "a list")
    blog.build()
    blog.rename("trip", "alps")
    blog.write("content/alps/index.md", text.replace("list.pdf", "/other/list.pdf"))
    blog.write("content/alps/maps/route.pdf", "second edition")
    blog.source("alps/list.pdf").unlink()
    blog.write("static/other/list.pdf", "another list")
    assert "add /trip/*.pdf to the setting untracked" in blog.build()
    blog.assert_answers({"/trip/maps/route.pdf": "/alps/maps/route.pdf", "/trip/list.pdf": 404})


def test_a_download_does_not_lead_to_a_copy_that_was_published_beside_it(blog):
    for name in ("a", "b"):
        blog.write(f"content/{name}/index.md", blog.text(name, {"Part": "[It](slides.pdf)"}))
        blog.write(f"content/{name}/slides.pdf", "the same in both")
        blog.build()
    blog.write("content/a/index.md", blog.text("a", {"Part": "No slides."}))
    blog.source("a/slides.pdf").unlink()
    assert "/a/slides.pdf was published" in blog.build()


def test_a_lost_download_is_named_by_its_url(blog):
    blog.write("static/files/a.pdf", "text")
    blog.put("a", "A", {"Part": "[It](/files/a.pdf)"})
    blog.build()
    (blog.root / "static/files/a.pdf").unlink()
    blog.put("a", "A", {"Part": "No more."})
    assert blog.build().text.startswith("/files/a.pdf: warning [url-lost]")
    assert "docs/" not in blog.lock + blog.cli("history", "/files/a.pdf").text


def test_an_id_that_the_author_changes_in_place_is_left_alone(tmp_path):
    site = Html(tmp_path)
    site.put("a", "A")
    for text in (atom("/a/"), atom("/a/").replace("urn:x:", "urn:y:")):
        site.write("pages/atom.xml", text)
        site.build()
        assert site.read("public/atom.xml") == text


@pytest.mark.parametrize(
    "text",
    [
        "<rss><item><description><![CDATA[<guid>no</guid>]]></description>%s</item></rss>",
        '\ufeff<?xml version="1.0"?>\r\n<rss><item><title>é</title>%s</item></rss>',
    ],
)
@pytest.mark.parametrize("guid", ["a&amp;b", "<![CDATA[a&b]]>", "\n  a&amp;b\n"])
def test_an_id_is_found_however_it_is_spelled(text, guid):
    data = (text % f'<link>/x/</link><guid isPermaLink="false">{guid}</guid>').encode()
    (entry,) = feeds.entries(data)
    assert (entry.link, entry.id) == ("/x/", "a&b")
    assert feeds.with_ids(data, {entry: "c&d"}) == data.replace(guid.encode(), b"c&amp;d")


@pytest.mark.parametrize("has_plugin", [True, False])
def test_from_pelican_to_hugo_with_tags_feeds_and_ids(tmp_path, has_plugin):
    old = Pelican(tmp_path)
    old.configure(
        enabled=has_plugin,
        THEME="notmyidea",
        DEFAULT_PAGINATION=2,
        FEED_ALL_ATOM="feeds/all.atom.xml",
        FEED_ALL_RSS="feeds/all.rss.xml",
        TAG_FEED_ATOM="feeds/{slug}.atom.xml",
        **dict.fromkeys(["CATEGORY_FEED_ATOM", "AUTHOR_FEED_ATOM", "AUTHOR_FEED_RSS"]),
    )
    for name, tags in POSTS.items():
        old.page(f"{name}.md", f"On {name}", prose(name), tags=", ".join(tags))
    old.build()
    if not has_plugin:
        old.cli("init", "output", "--yes", "--site-url", URL)
    first = sorted(ids(old, "feeds/all.atom.xml").values())
    assert first[0].startswith("tag:site.example,")
    for name in ("content", "output"):
        shutil.rmtree(tmp_path / name)
    (tmp_path / "pelicanconf.py").unlink()

    new = Hugo(tmp_path)
    for name in POSTS:
        post(new, name, name)
    for _ in range(2):
        result = new.build()
        assert sorted(ids(new, "index.xml").values()) == first
    moves = {
        "/feeds/all.atom.xml": "/index.xml",
        "/feeds/all.rss.xml": "/index.xml",
        **{f"/tag/{tag}.html": f"/tags/{tag}/" for tag in ("red", "deep-blue")},
        **{f"/feeds/{tag}.atom.xml": f"/tags/{tag}/index.xml" for tag in ("red", "deep-blue")},
    }
    new.assert_answers(moves)
    assert PlainHost(new.output).get("/feeds/all.atom.xml").status == 200
    assert sorted(ids(new, "feeds/all.atom.xml").values()) == first
    assert not re.search(r"\b(?:built|feed|page):\S", result.text)


def test_back_to_pelican_with_the_ids_of_hugo(blog):
    first = sorted(ids(blog, "posts/index.xml").values())
    shutil.rmtree(blog.source(""))
    new = Pelican(blog.root)
    new.configure({"rules": {"url-lost": "off"}}, FEED_ALL_ATOM="all.xml")
    for name in POSTS:
        new.page(f"{name}.md", f"On {name}", f"## Part\n\n{prose(name)}")
    new.build()
    assert sorted(ids(new, "all.xml").values()) == first


def test_a_listing_is_known_under_any_path(blog):
    for plural in ("tags", "topics"):
        blog.write("config.toml", blog.read("config.toml").partition("[perma")[0])
        add_config(blog, f"[permalinks]\ntags = '/{plural}/:slug/'\n")
        assert "url-lost" not in blog.build()
    blog.assert_answers({f"/tags/red/{e}": f"/topics/red/{e}" for e in ("", "index.xml")})
    assert "/page/" not in blog.lock


@pytest.mark.parametrize("name", ["errors/404", "comic/page/17", "archive/essay", "tags/rules"])
def test_a_real_page_is_followed_whatever_its_path(tmp_path, name):
    site = Html(tmp_path)
    site.put("comic", "Comic"), site.put("other", "Other")
    sections = {"Text": f'{prose("real")}</p><p><a href="/other/">Other</a>'}
    site.put(name, "Real", sections)
    site.build()
    site.delete(name)
    site.put("new", "Real", sections)
    site.build()
    site.assert_answers({f"/{name}/": "/new/"})


def test_later_pages_that_repeat_an_introduction_are_not_tracked(blog):
    layout = "layouts/_default/list.html"
    blog.write(layout, blog.read(layout).replace("</h1>", "</h1>{{ .Content }}"))
    blog.write("content/posts/_index.md", blog.text("Posts", {"Welcome": prose("w", 200)}))
    blog.build()
    assert (blog.output / "posts/page/2/index.html").exists()
    assert "/page/" not in blog.lock


@pytest.mark.parametrize("later", ["1", "blog/2", "page2", "blog/page-2"])
def test_later_pages_are_not_tracked_however_they_are_numbered(tmp_path, later):
    site = Html(tmp_path)
    for name, number in (later.rpartition("/")[0] or ".", 7), (later, 8):
        site.put(f"posts/{number}", f"Post {number}")
        entry = f'<p><a href="/posts/{number}/">Post {number}</a></p>'
        site.write(f"pages/{name}/index.html", site.text("Blog", {}, top=entry))
    site.put("posts", "Posts")
    site.build()
    assert f"\n/{later}/" not in site.lock
    assert "\n/posts/8/" in site.lock


def test_nor_is_one_that_is_named_as_by_nikola(tmp_path):
    site = Html(tmp_path)
    for file, number in ("index", 7), ("index-1", 8):
        site.put(f"posts/{number}", f"Post {number}")
        entry = f'<p><a href="/posts/{number}/">Post {number}</a></p>'
        site.write(f"pages/{file}.html", site.text("Blog", {}, top=entry))
    site.build()
    assert "/index-1.html" not in site.lock
    for file, number in ("menu", 7), ("menu-2024", 8):
        entry = f'<p><a href="/posts/{number}/">Post {number}</a></p>'
        site.write(f"pages/{file}.html", site.text("Menu", {}, top=entry))
    site.build()
    assert "/menu-2024.html" in site.lock


def test_nikolas_sitemap_does_not_hide_a_leftover(tmp_path):
    site, listed = Html(tmp_path), ["/"]
    for name in "bread", "loaves":
        listed.append(f"/{name}/")
        site.put(name, "Bread", {"Part": prose("bread")})
        head, link = '<meta name="generator" content="Nikola">', f'<a href="/{name}/">It</a>'
        site.write("pages/index.html", site.text("Home", {}, head, top=link))
        entries = "".join(f"<url><loc>{URL}{each}</loc></url>" for each in listed)
        start = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
        site.write("pages/sitemap.xml", f"{start}{entries}</urlset>")
        result = site.build()
    assert "bread/index.html may be left over" in result
    site.delete("bread")
    shutil.rmtree(site.output)
    site.build()
    site.assert_answers({"/bread/": "/loaves/"})


def test_a_404_page_may_name_itself_in_other_languages(tmp_path):
    site = Html(tmp_path)
    head = f'<link rel="alternate" hreflang="fr" href="{URL}/fr/404/">'
    site.write("pages/404.html", site.text("Not found", {}, head))
    assert "no findings" in site.build()


def put_listing(site, name, title, posts, end="/", beside=""):
    entries = "".join(f'<article><a href="/{each}{end}">On {each}</a></article>' for each in posts)
    page = site.text(title, {}, top=entries + beside)
    site.write(f"pages/{name}/index.html", page)


def test_links_and_a_sitemap_with_no_slash_count_like_others(tmp_path):
    site = Html(tmp_path)
    site.put("a", "On a")
    for tag, name in ("old", "first"), ("new", "second"):
        site.put(name, "Landing", {"Part": prose("landing")})
        put_listing(site, f"tags/{tag}", tag, ["a"], end="")
        entries = "".join(f"<url><loc>{URL}/{e}</loc></url>" for e in ("a", name, f"tags/{tag}"))
        space = "http://www.sitemaps.org/schemas/sitemap/0.9"
        site.write("pages/sitemap.xml", f'<urlset xmlns="{space}">{entries}</urlset>')
        site.build()
        site.delete(name)
        site.delete(f"tags/{tag}")
    site.assert_answers({"/first/": "/second/", "/tags/old/": "/tags/new/"})


def test_the_recent_posts_of_a_sidebar_are_not_a_tags_own(tmp_path):
    site = Html(tmp_path)
    for name in "abcde":
        site.put(name, f"On {name}")
    recent = "".join(f'<a href="/{name}/">On {name}</a>' for name in "abc")
    for tag, post in ("cooking", "a"), ("taxes", "d"):
        put_listing(site, ".", "Home", [*"abcde", f"tags/{tag}"])
        put_listing(site, f"tags/{tag}", tag, [post], beside=f"<aside>{recent}</aside>")
        result = site.build()
        site.delete(f"tags/{tag}")
    assert "/tags/cooking/ was published" in result


def test_a_home_page_does_not_own_the_headings_of_the_posts_that_it_prints(tmp_path):
    site = Html(tmp_path)
    for name in "abcd":
        site.put(name, f"On {name}", {f"Setup {name}": f"{prose(name)}."})
    for shown in ("abc", "bcd"):
        posts = (
            f'<h1><a href="/{e}/">On {e}</a></h1><h2 id="setup-{e}">Setup {e}</h2>{prose(e)}.'
            for e in shown
        )
        site.write("pages/index.html", f"<title>Blog</title><main>{''.join(posts)}</main>")
        assert "#setup" not in site.build()


def test_a_notice_of_the_same_name_for_another_day_is_no_successor(tmp_path):
    site = Html(tmp_path)
    for day, code in (10, 0), (17, 1):
        site.put(f"2024/03/{day}/outage", "Outage", {"Part": f"2024-03-{day} {prose('outage')}"})
        result = site.build(code=code)
        site.delete("2024")
    assert "/2024/03/10/outage/ was published" in result


def test_quartos_drafts_are_no_pages_and_its_aliases_are_redirects(tmp_path):
    site, empty = Html(tmp_path), '<!DOCTYPE html>\n<html lang="en"></html>'
    site.put("a", "On a")
    site.write("pages/secret/index.html", empty)
    script = '<script>var redirects = {"":"a/index.html"};</script>'
    site.write("pages/old.html", f"<html><head><title>Redirect</title>{script}</head></html>")
    site.build()
    assert "secret" not in site.lock
    (site.root / "pages/old.html").unlink()
    site.build()
    site.assert_answers({"/old.html": "/a/"})
    site.write("pages/known/index.html", "<html><body></body></html>")
    site.build()
    site.write("pages/known/index.html", empty)
    assert "url-lost" not in site.build()
    site.write("pages/a/index.html", empty)
    assert "/a/: error [url-lost]" in site.build(code=1)


def test_a_numbered_post_that_links_to_others_is_no_later_page(tmp_path):
    site = Html(tmp_path)
    site.put("a", "Apples")
    for name, title in ("weeknotes", "Weeknotes"), ("weeknotes/3", "Weeknotes 3"):
        entry = '<p><a href="/a/">Apples</a></p>'
        site.write(f"pages/{name}/index.html", site.text(title, {}, top=entry))
    site.build()
    assert "\n/weeknotes/3/" in site.lock


def test_a_draft_that_hugos_preview_server_left_behind_is_not_published(blog):
    script = '<script src="/livereload.js?mindelay=10&amp;v=2"></script>'
    blog.write("public/draft/index.html", blog.html("/posts/one/") + script)
    assert "public/draft/index.html: written by `hugo server`" in blog.build(clean=False, code=2)
    assert "draft" not in blog.lock


def test_what_jekylls_preview_server_left_behind_is_not_recorded(folder):
    folder.write("_config.yml", "url: https://site.example")
    folder.write("_site/index.html", '<link rel="canonical" href="http://localhost:4000/">')
    assert "written by `jekyll serve`" in folder.cli("apply", "_site", code=2)


def test_a_later_page_with_the_first_as_its_canonical_is_a_finding(blog):
    assert "[canonical]" not in blog.build()
    layout, link = "layouts/_default/list.html", '<link rel="canonical" href="{{ .Permalink }}">'
    blog.write(layout, blog.read(layout).replace("</head>", f"{link}</head>"))
    assert re.search("warning .canonical. .*has the first page of its listing", blog.build().text)


RECENT = "<div>{{ range site.RegularPages }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ end }}"


def add_to_main(site, markup, *layouts):
    for layout in (f"layouts/_default/{each}.html" for each in layouts):
        site.write(layout, site.read(layout).replace("</main>", f"{markup}</main>"))


def test_recent_posts_make_no_listing_of_a_short_page(blog):
    add_to_main(blog, RECENT, "single", "list")
    blog.put("contact", "Contact", {"Mail": "Write to us."})
    blog.build()
    blog.delete("contact")
    blog.put("privacy", "Privacy", {"Data": "We keep none."})
    assert "error [url-lost] /contact/" in blog.build(code=1)


@pytest.mark.parametrize("tagged", [["three"], list(POSTS)], ids=["one post", "all"])
def test_a_dropped_tag_does_not_lead_to_an_unrelated_new_one(blog, tagged):
    add_to_main(blog, RECENT, "list")
    blog.build()
    for name in POSTS:
        post(blog, name, name, tags=["fresh"] * (name in tagged))
    assert "/tags/red/" in blog.build()
    blog.assert_answers({"/tags/red/": 404, "/tags/red/index.xml": 404})


def test_summaries_of_their_own_leave_listings_listings(blog):
    layout = "layouts/_default/list.html"
    card = (
        blog.read(layout).replace("<p><a", "<h2><a").replace("</a></p>", "</a></h2>{{ .Summary }}")
    )
    blog.write(layout, card)
    for name in POSTS:
        post(blog, name, name, summary=prose(f"about{name}", 30))
    blog.build()
    assert "/page/" not in blog.lock
    assert "page:tags/red/index.html" in blog.lock


def test_a_new_post_at_an_old_url_gets_an_id_of_its_own(blog):
    blog.source("posts/one.md").rename(blog.source("posts/uno.md"))
    blog.build()
    blog.put("posts/one", "Another")
    for run in (blog.build, blog.apply, blog.build):
        run()
        found = ids(blog, "index.xml")
        assert found[f"{URL}/posts/uno/"] == f"{URL}/posts/one/"
        assert found[f"{URL}/posts/one/"] == f"{URL}/posts/one/#2"


def test_feeds_go_to_their_own_language(blog):
    add_config(blog, "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n")
    blog.put("posts/eins.de", "Eins")
    blog.build()
    blog.write("config.toml", "defaultContentLanguageInSubdir = true\n" + blog.read("config.toml"))
    blog.build()
    blog.assert_answers({f"{e}index.xml": f"/en{e}index.xml" for e in ("/", "/tags/red/")})
    assert "/de/" not in blog.read("public/_redirects")


def test_a_dropped_language_does_not_lead_to_a_new_one(blog):
    config = blog.read("config.toml") + "[languages.en]\nweight = 1\n"
    for language in ("ru", "he"):
        blog.write("config.toml", f"{config}[languages.{language}]\nweight = 2\n")
        blog.write(f"content/_index.{language}.md", blog.text(f"Home in {language}", {}))
        blog.build(code=None)
        blog.delete(f"_index.{language}")
    blog.cli("retire", "/ru/")
    blog.build()
    blog.assert_answers(dict.fromkeys(["/ru/tags/", "/ru/tags/index.xml"], 404))


def test_a_language_that_is_renamed_takes_its_list_of_tags_along(blog):
    config = blog.read("config.toml") + "[languages.en]\nweight = 1\n"
    for language in ("zh", "zh-cn"):
        blog.write("config.toml", f"{config}[languages.{language}]\nweight = 2\n")
        blog.put(f"about.{language}", "About", {"Us": prose("us")})
        blog.build()
        blog.delete(f"about.{language}")
    blog.assert_answers({"/zh/about/": "/zh-cn/about/", "/zh/tags/": "/zh-cn/tags/"})


def test_the_short_pages_of_a_comic_are_no_later_pages(tmp_path):
    site = Html(tmp_path)
    for name in ("comic", "comic/page/2"):
        site.put(name, "Comic", {"Panel": prose(name[-1], 4)})
    site.build()
    assert "/comic/page/2/" in site.lock


def test_the_sites_name_is_no_title_of_the_pages_that_a_page_links_to(tmp_path):
    site, names = Html(tmp_path), "abcdefgh"
    site.write("pages/index.html", site.text("Acme", {}))
    for name in names:
        site.put(name, f"Job {name} | Acme")
    links = "".join(f'<a href="/{name}/">this</a> ' for name in names)
    site.put("about", "Who we are", {"Acme": prose("firm", 200) + links})
    site.write("pages/about/index.xml", atom())
    site.build()
    site.delete("about")
    assert "error [url-lost] /about/" in site.build(code=1)


def test_a_later_page_with_only_an_untitled_post_is_not_tracked(blog):
    blog.write("content/posts/note.md", "")
    blog.build()
    assert (blog.output / "posts/page/3").is_dir()
    assert "/page/" not in blog.lock


@pytest.mark.parametrize("generator", ["Hugo", "Eleventy"])
def test_a_post_that_is_renamed_in_an_uncleaned_folder_keeps_its_id(blog, generator):
    for layout in ("layouts/_default/single.html", "layouts/_default/list.html"):
        tag = f'<meta name="generator" content="{generator}">'
        blog.write(layout, blog.read(layout).replace("{{ hugo.Generator }}", tag))
    blog.rename("posts/one.md", "posts/first.md")
    assert "/posts/one/ -> /posts/first/" in blog.build(clean=False)
    for is_cleaned in (False, True):
        assert ids(blog, "index.xml")[f"{URL}/posts/first/"] == f"{URL}/posts/one/"
        assert ("left over" in blog.build(clean=is_cleaned)) != is_cleaned
    blog.assert_answers({"/posts/one/": "/posts/first/"})


def test_and_so_does_one_that_is_renamed_back(blog):
    for old, new in ("one", "first"), ("first", "one"):
        blog.rename(f"posts/{old}.md", f"posts/{new}.md")
        blog.build(clean=False)
        assert ids(blog, "index.xml")[f"{URL}/posts/{new}/"] == f"{URL}/posts/one/"


def test_a_leftover_does_not_take_its_url_back_once_its_post_is_rewritten(blog):
    blog.write("layouts/404.html", "<!doctype html><title>Not here</title>")
    blog.rename("posts/one.md", "posts/first.md")
    blog.build(clean=False)
    blog.write("content/posts/first.md", blog.text("On one", {"Other": prose("new")}))
    blog.build(clean=False)
    lock = blog.lock
    assert "left over" in blog.apply()
    assert blog.lock == lock


def test_a_post_that_is_hidden_as_its_next_edition_appears_is_no_leftover(blog):
    text = blog.read("content/posts/one.md")
    blog.write("content/posts/one-again.md", text)
    blog.write("content/posts/one.md", text.replace("---\n", "---\n_build: {list: never}\n", 1))
    for is_cleaned in (False, True):
        assert "left over" not in blog.build(clean=is_cleaned)
        blog.assert_answers({"/posts/one/": 200})


def test_a_leftover_is_noticed_though_a_minifier_has_touched_every_page(blog):
    blog.rename("posts/one.md", "posts/first.md")
    blog.generate()
    later = (blog.output / "sitemap.xml").stat().st_mtime + 1
    for path in blog.output.rglob("*.html"):
        os.utime(path, (later, later))
    assert "/posts/one/ -> /posts/first/" in blog.apply()


def test_another_page_at_an_old_url_is_no_leftover_though_nothing_lists_it(blog):
    blog.rename("posts/one.md", "posts/first.md")
    blog.build()
    text = blog.text("Offer", {"Part": prose("offer")}, _build={"list": "never"})
    blog.write("content/posts/one.md", text)
    assert "left over" not in blog.build()
    blog.delete("posts/one")
    assert "[url-lost] /posts/one/" in blog.build(code=1)


def test_a_post_that_prints_its_date_is_followed_when_that_is_corrected(tmp_path):
    site = Html(tmp_path)
    for day in ("05", "07"):
        shutil.rmtree(site.source("2025-01-05-trip"), ignore_errors=True)
        head = f'<meta property="article:published_time" content="2025-01-{day}T10:00:00Z">'
        text = site.text("Trip", {"Day": f"{int(day)} January 2025. {prose('trip', 150)}"}, head)
        site.write(f"pages/2025-01-{day}-trip/index.html", text)
        site.write(
            "pages/index.html", site.text("Home", {}, top=f'<a href="2025-01-{day}-trip/">It</a>')
        )
        site.build()
    site.assert_answers({"/2025-01-05-trip/": "/2025-01-07-trip/"})


@pytest.mark.parametrize(("hour", "is_followed"), [("nine", True), ("ten", False)])
def test_a_date_in_folders_may_change_only_if_nothing_else_does(tmp_path, hour, is_followed):
    site = Html(tmp_path)
    for day, its_hour in (14, "nine"), (20, hour):
        head = f'<meta property="article:published_time" content="2024-03-{day}T10:00:00Z">'
        body = f"2024-03-{day} {prose('outage', 150)} At {its_hour}."
        site.write(
            f"pages/2024/03/{day}/outage/index.html", site.text("Outage", {"Part": body}, head)
        )
        site.write(
            "pages/index.html", site.text("Home", {}, top=f'<a href="2024/03/{day}/outage/">It</a>')
        )
        result = site.build(code=None)
        site.delete("2024")
    assert ("/2024/03/14/outage/ -> /2024/03/20/outage/" in result) == is_followed
    assert ("[url-lost]" in result) != is_followed


def test_next_months_post_is_no_successor(tmp_path):
    site = Html(tmp_path)
    for month, day in ("01", "9 January"), ("02", "13 February"):
        shutil.rmtree(site.source("meetup-a"), ignore_errors=True)
        head = f'<meta property="article:published_time" content="2025-{month}-02T10:00:00Z">'
        text = site.text("Meetup", {"When": f"On {day}. {prose('shared', 150)}"}, head)
        site.write(f"pages/meetup-{'a' if month == '01' else 'b'}/index.html", text)
        result = site.build(code=None)
    assert "[url-lost] /meetup-a/" in result


def test_a_leftover_that_only_a_leftover_links_to_is_noticed(blog):
    for name in ("one", "two", "four"):
        blog.source(f"posts/{name}.md").unlink()
    assert "public/posts/one/index.html" in blog.build(clean=False)


@pytest.mark.parametrize(
    ("body", "new"),
    [
        ("".join(f"- [On {name}](/posts/{name}/)\n" for name in POSTS), "posts/best-of"),
        ("Boats in the harbour at dawn, seen from the old bridge.", "archive/best"),
    ],
    ids=["a round-up", "a short post at a listing's path"],
)
def test_a_post_that_looks_like_a_listing_keeps_its_id(blog, body, new):
    text = blog.text("Best", {"Picks": body}, date="2024-04-01")
    blog.write("content/posts/best.md", text)
    blog.build()
    blog.delete("posts/best")
    blog.write(f"content/{new}.md", text)
    blog.build()
    blog.assert_answers({"/posts/best/": f"/{new}/"})
    assert ids(blog, "index.xml")[f"{URL}/{new}/"] == f"{URL}/posts/best/"


def test_an_archive_that_is_in_the_feed_with_no_date_stays_a_listing(blog):
    entries = "".join(f"- [On {name}](/posts/{name}/)\n" for name in POSTS)
    blog.write("content/all.md", blog.text("All", {"2024": entries}))
    blog.build()
    assert f"{URL}/all/" in ids(blog, "index.xml")
    assert "page:all/index.html" in blog.lock


def test_the_entries_of_a_feed_of_tags_stay_listings(blog):
    add_config(blog, "[outputs]\nterm = ['HTML']\ntaxonomy = ['HTML', 'RSS']\n")
    blog.build()
    assert f"{URL}/tags/red/" in ids(blog, "tags/index.xml")
    assert "page:tags/red/index.html" in blog.lock


def test_listings_that_moved_in_an_uncleaned_folder_are_followed_once_it_is_clean(blog):
    blog.put("about", "About")
    blog.write("layouts/index.html", blog.read("layouts/_default/single.html"))
    blog.build()
    blog.rename("posts", "notes")
    for path in blog.source("notes").iterdir():
        path.write_text(path.read_text().replace("- red", "- crimson"))
    assert "left over" in blog.build(clean=False)
    blog.apply()
    colleagues = shutil.copytree(blog.output, blog.root / "colleagues")
    moves = {"/posts/": "/notes/", "/tags/red/": "/tags/crimson/"}
    moves |= {f"{old}index.xml": f"{new}index.xml" for old, new in moves.items()}
    assert "url-lost" not in blog.build()
    blog.assert_answers(moves)

    lock = blog.lock
    shutil.rmtree(blog.output)
    colleagues.rename(blog.output)
    assert "left over" in blog.build(clean=False)
    assert blog.lock == lock


def test_a_second_run_has_nothing_to_add_about_an_orphaned_listing(tmp_path):
    site = Html(tmp_path)
    site.put("tags/x", "X", {"Posts": "None."})
    site.build()
    before = site.read("urls.snapshot")
    site.apply()
    assert site.read("urls.snapshot") == before


def test_a_leftover_tag_does_not_lead_to_an_old_one_with_its_posts(blog):
    for tags, is_cleaned in ((["kept", "dropped"], True), (["kept"], False), (["kept"], True)):
        post(blog, "one", "one", tags=tags)
        result = blog.build(clean=is_cleaned)
    assert "/tags/dropped/" in result
    blog.assert_answers({"/tags/dropped/": 404})


@pytest.mark.parametrize(
    "entry",
    [
        "<p><a href='{{ .RelPermalink }}'>{{ .Title }}</a></p>",
        "<h2 id='{{ anchorize .Title }}'><a href='{{ .RelPermalink }}'>{{ .Title }}</a></h2>"
        "{{ .Content }}",
        "<h2 id='{{ .Date.Year }}'>{{ .Date.Year }}</h2><p>{{ .Date.Format \"Jan. 2\" }}, 1 min</p>"
        "<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ .Content }}",
    ],
    ids=["links", "titles with ids", "years and excerpts"],
)
def test_a_listings_own_headings_are_tracked_and_no_others(blog, entry):
    def introduce(*headings):
        texts = ["We write here about boats, and the people who sail them.", "Ask before you copy."]
        sections = dict(zip(headings, texts, strict=False))
        blog.write("content/posts/_index.md", blog.text("Posts", sections))

    entries = f"{{{{ .Content }}}}{{{{ range first 2 .Pages }}}}{entry}{{{{ end }}}}"
    top = blog.read("layouts/_default/list.html").partition("{{ range")[0]
    blog.write("layouts/posts/list.html", f"{top}{entries}</main>")
    introduce("About", "Rules")
    blog.build()
    assert "page:posts/index.html" in blog.lock

    for name in ("five", "six"):
        blog.write(
            f"content/posts/{name}.md", blog.text(name, {name: prose(name)}, date="2025-01-01")
        )
    introduce("Welcome", "Rules")
    assert "anchor-lost" not in blog.build()
    assert re.findall(r"(?m)^/posts/#\S+", blog.lock) == ["/posts/#about"]
    assert 'id="about"' in blog.html("/posts/")

    introduce("Welcome")
    assert "[anchor-lost] /posts/#rules" in blog.build(code=None)


def test_listings_of_two_languages_go_to_ugly_urls_and_back(blog):
    add_config(blog, "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n")
    for name in POSTS:
        text = blog.text(f"Zu {name}", {"Teil": prose(f"de{name}")}, tags=POSTS[name])
        blog.write(f"content/posts/{name}.de.md", text)
    blog.build()
    pretty = blog.read("config.toml")
    for config in (f"uglyURLs = true\n{pretty}", pretty):
        blog.write("config.toml", config)
        assert "url-lost" not in blog.build()
    for name in ("posts", "tags/red", "de/posts", "de/tags/red"):
        assert f"/{name}.html\tpage:{name}/index.html" in blog.lock
    assert "/page/" not in blog.lock


def test_a_page_that_prints_the_whole_book_makes_no_template_of_a_chapter(tmp_path):
    site = Html(tmp_path)
    for name, more in ("a", ""), ("b", prose("more", 15)):
        chapter = {"Usage": f"{prose('a')} {more}"}
        site.put(name, "Wren", chapter)
        book = site.text("Book", chapter, head='<meta name="robots" content="noindex">')
        site.write("pages/print.html", book)
        site.build()
        site.delete(name)
    site.assert_answers({"/a/": "/b/"})


def test_a_leftover_download_does_not_undo_the_word_on_it(blog):
    blog.write("static/a.pdf", "Prices")
    blog.build()
    (blog.root / "static/a.pdf").unlink()
    blog.cli("retire", "/a.pdf", "--add")
    blog.build(clean=False)
    blog.build()
    blog.assert_answers({"/a.pdf": 410})


@pytest.mark.parametrize(("folder", "is_followed"), [("{}/setup", True), ("jobs/{}", False)])
def test_only_its_folder_above_a_title_is_no_change_of_subject(tmp_path, folder, is_followed):
    site = Html(tmp_path)
    for word in "berlin", "lisbon":
        path, sections = folder.format(word), {"Part": prose("a", 150)}
        site.write(f"pages/{path}/index.html", site.text("Setup", sections, top=f"<p>{word}</p>"))
        site.write("pages/index.html", site.text("Home", {}, top=f'<a href="{path}/">It</a>'))
        result = site.build(code=None)
        site.delete(path)
    assert (f"/{folder.format('berlin')}/ -> /{path}/" in result) == is_followed
