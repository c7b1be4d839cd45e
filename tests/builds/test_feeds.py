"""Feeds keep their URLs, and their entries keep their ids."""

import re

import pytest
from support.deploys import static_host
from support.sites import Pelican

LOCKED = {"URLHYGIENE_LOCKED": "1"}
FEEDS = {"TAG_FEED_ATOM": "feeds/tag-{slug}.xml", "TAG_FEED_RSS": "feeds/tag-{slug}.rss"}
NONE = dict.fromkeys(
    [
        "FEED_ALL_ATOM",
        "CATEGORY_FEED_ATOM",
        "TRANSLATION_FEED_ATOM",
        "AUTHOR_FEED_ATOM",
        "AUTHOR_FEED_RSS",
    ]
)


def ids(site):
    return re.findall(r"<id>(tag:.*?)</id>", site.html("/feeds/all.atom.xml"))


@pytest.fixture
def blog(pelican):
    pelican.configure(**FEEDS)
    pelican.page("a.md", "Some Post", tags=["py"], category="news", author="Team")
    pelican.publish()
    return pelican


def test_the_lock_of_a_blog_that_is_merged_in_changes_no_id_of_this_one(blog, tmp_path):
    other = Pelican(tmp_path / "other")
    other.configure(url="https://another.example/b", **FEEDS)
    for title in ("Making Jam", "Making Jelly"):
        other.page("jam.md", title)
        other.publish()
    own = ids(blog)
    blog.write("content/jam.md", other.read("content/jam.md"))
    blog.build()
    blog.cli("import", other.root / "urls.lock", code=None)
    blog.build()
    assert [each.rpartition(":")[2] for each in {*ids(blog)} - {*own}] == ["/making-jam/"]
    assert "another.example" not in blog.lock


def test_feeds_follow_a_renamed_tag_category_and_author_and_a_changed_setting(blog):
    blog.configure(**FEEDS, FEED_ALL_ATOM="atom.xml")
    blog.page("a.md", "Some Post", tags=["python"], category="notes", author="Crew")
    blog.publish()
    blog.page("b.md", "Newer Post", tags=["python"], category="notes", author="Crew")
    assert "no findings" in blog.build()
    moves = {
        "/feeds/all.atom.xml": "/atom.xml",
        "/feeds/tag-py.xml": "/feeds/tag-python.xml",
        "/feeds/tag-py.rss": "/feeds/tag-python.rss",
        "/feeds/news.atom.xml": "/feeds/notes.atom.xml",
        "/feeds/team.rss.xml": "/feeds/crew.rss.xml",
    }
    blog.assert_answers(moves)
    assert all(blog.html(old) == blog.html(new) for old, new in moves.items())
    blog.configure({"hosts": ["nginx"]}, **FEEDS, FEED_ALL_ATOM="atom.xml")
    blog.build()
    assert not (blog.output / "feeds/all.atom.xml").exists()


def test_the_users_word_on_an_author_or_a_tag_covers_its_feeds(blog):
    blog.page("b.md", "Other Post", tags=["py", "misc"], category="news", author="Teem")
    blog.publish()
    blog.page("b.md", "Other Post", tags=["py"], category="news", author="Team")
    blog.cli("move", "/author/teem.html", "author:team")
    blog.cli("retire", "/tag/misc.html")
    assert "no findings" in blog.build()
    moves = {f"/feeds/teem.{form}.xml": f"/feeds/team.{form}.xml" for form in ("atom", "rss")}
    blog.assert_answers({**moves, "/feeds/tag-misc.xml": 410})
    assert all(blog.html(old) == blog.html(new) for old, new in moves.items())
    assert "410" in blog.cli("history", "/feeds/tag-misc.xml")


def test_a_tag_that_was_dropped_does_not_lead_to_one_that_its_post_gets_later(blog):
    for tags in ([], ["security"]):
        blog.page("a.md", "Some Post", tags=tags, category="news", author="Team")
        assert "/tag/py.html was published" in blog.build()
    assert "security" not in blog.html("/_redirects")


def test_a_feed_that_only_the_config_for_publishing_has_is_a_target(blog):
    published = blog.read("pelicanconf.py")
    blog.write("publishconf.py", f"{published}\nTAG_FEED_RSS = None\n")
    blog.configure(**NONE, **dict.fromkeys(FEEDS))
    blog.cli("move", "/feeds/tag-py.rss", "/feeds/tag-py.xml")
    assert "no findings" in blog.build("-s", "publishconf.py")
    blog.assert_answers({"/feeds/tag-py.rss": "/feeds/tag-py.xml"})


def test_a_feed_that_vanishes_is_lost_and_not_served_stale(blog):
    blog.configure(FEED_ALL_ATOM=None)
    result = blog.build(code=1)
    assert "error [url-lost] /feeds/all.atom.xml" in result
    assert "warning [url-lost] /feeds/tag-py.xml" in result
    assert not (blog.output / "feeds/tag-py.xml").exists()
    blog.cli("move", "/feeds/all.atom.xml", "/feeds/news.atom.xml")
    blog.cli("retire", "/feeds/tag-py.xml", "/feeds/tag-py.rss")
    blog.build_strictly()
    blog.assert_answers({"/feeds/all.atom.xml": "/feeds/news.atom.xml", "/feeds/tag-py.xml": 410})
    blog.configure(**NONE)
    blog.build_strictly()


@pytest.mark.parametrize("config", [NONE, {"url": None}], ids=["feeds off", "no address"])
def test_a_development_build_neither_records_nor_loses_them(blog, config):
    before = blog.lock
    blog.configure(**config)
    assert "no findings" in blog.build()
    assert blog.lock == before
    blog.page("a.md", "Some Post", tags=["python"], category="news", author="Team")
    blog.publish()
    blog.configure(**FEEDS)
    blog.build_strictly(env=LOCKED)
    blog.assert_answers({"/feeds/tag-py.xml": "/feeds/tag-python.xml"})


@pytest.mark.parametrize("config", [NONE, {"url": None}], ids=["feeds off", "no address"])
def test_commands_under_a_development_config_know_the_published_feeds(blog, config, tmp_path):
    blog.page("a.md", "Some Post", tags=["python"], category="news", author="Team")
    blog.publish()
    blog.configure(**config)
    assert "LOST" not in blog.cli("history")
    assert "/feeds/tag-py.xml,/feeds/tag-python.xml" in blog.cli("history", "--format", "csv")
    blog.write("dead.txt", "/feeds/all.atom.xml\n/feeds/tag-py.xml\n")
    assert "2 that work or redirect" in blog.cli("suggest", "dead.txt")
    blog.configure({"hosts": ["html"]}, **config)
    with static_host(tmp_path / "www") as host:
        host.upload(blog)
        assert "none wrong" in blog.cli("verify", host.url)


def test_the_rss_plugins_feeds(mkdocs):
    def configure(**more):
        rss = {"use_git": False, **more}
        mkdocs.configure(plugins=[{"rss": rss}], site_description="x")

    configure()
    mkdocs.publish()
    before = mkdocs.lock
    configure(enabled=False)
    assert "no findings" in mkdocs.build()
    assert mkdocs.lock == before
    configure(feeds_filenames={"rss_created": "rss.xml"})
    mkdocs.build()
    mkdocs.assert_answers({"/feed_rss_created.xml": "/rss.xml"})
    configure(json_feed_enabled=False)
    assert "[url-lost] /feed_json_created.json" in mkdocs.build(code=1)


def rss_entry(path, name):
    files = {"rss_created": f"{name}.xml", "rss_updated": f"{name}-edits.xml"}
    options = {"use_git": False, "json_feed_enabled": False}
    return {"rss": options | {"match_path": path, "feeds_filenames": files}}


def with_feeds(mkdocs, **files):
    """List the plugin once for each folder, with the name of its feed."""
    plugins = [rss_entry(f"{folder}/.*", name) for folder, name in files.items()]
    mkdocs.configure(plugins=plugins, site_description="x")


def test_one_of_two_feeds_is_not_sent_to_the_other(mkdocs):
    with_feeds(mkdocs, blog="blog", news="news")
    mkdocs.publish()
    with_feeds(mkdocs, news="news")
    result = mkdocs.build(code=1)
    assert "[url-lost] /blog.xml" in result
    assert "belonged" not in result
    mkdocs.cli("retire", "/blog.xml", "/blog-edits.xml")
    mkdocs.build()
    mkdocs.assert_answers({"/blog.xml": 410, "/news.xml": 200})


def test_feeds_are_told_apart_by_what_they_list_and_not_by_their_order(mkdocs):
    with_feeds(mkdocs, blog="blog")
    mkdocs.publish()
    with_feeds(mkdocs, news="news", blog="blog")
    assert "blog.xml" not in mkdocs.build()
    mkdocs.commit()
    with_feeds(mkdocs, blog="posts", news="news")
    assert "belonged" not in mkdocs.build()
    mkdocs.assert_answers({"/blog.xml": "/posts.xml", "/news.xml": 200})


def test_a_feed_is_renamed_as_another_is_added(mkdocs):
    with_feeds(mkdocs, blog="blog")
    mkdocs.publish()
    with_feeds(mkdocs, news="news", blog="posts")
    mkdocs.build()
    mkdocs.assert_answers({"/blog.xml": "/posts.xml"})


def test_a_lock_from_before_the_second_feed_does_not_take_it_for_the_first(mkdocs):
    with_feeds(mkdocs, blog="blog")
    mkdocs.publish()
    with_feeds(mkdocs, news="news")
    assert "[url-lost] /blog.xml" in mkdocs.build(code=1)


@pytest.mark.parametrize("paths", [("blog/.*", "(?!blog/).*"), (".*", ".*")])
def test_feeds_with_paths_that_are_alike_are_told_apart(mkdocs, paths):
    entries = list(map(rss_entry, paths, ("one", "two")))
    mkdocs.configure(plugins=entries, site_description="x")
    mkdocs.publish()
    mkdocs.configure(plugins=entries[1:], site_description="x")
    assert "[url-lost] /one.xml" in mkdocs.build(code=1)


def test_a_new_feed_of_other_pages_is_no_heir(mkdocs):
    with_feeds(mkdocs, blog="blog", news="news")
    mkdocs.publish()
    with_feeds(mkdocs, jobs="jobs", updates="news")
    result = mkdocs.build(code=1)
    assert "[url-lost] /blog.xml" in result
    assert "[url-lost] /news" not in result


def test_feeds_that_a_lock_names_by_their_order_keep_their_urls(mkdocs):
    with_feeds(mkdocs, blog="blog", news="news")
    lines = [
        "# urlhygiene history, format 2",
        "/\tdocs/index.md\tfirst",
        "/blog.xml\tfeed:rss/rss_created\tfirst",
        "/old.xml\tfeed:rss-2/rss_created\tfirst",
        "/news.xml\tfeed:rss-2/rss_created",
    ]
    mkdocs.write("urls.lock", "\n".join(lines) + "\n")
    mkdocs.commit()
    for env in (LOCKED, {}):
        assert "belonged" not in mkdocs.build(env=env)
        mkdocs.assert_answers({"/old.xml": "/news.xml", "/blog.xml": 200})


def test_an_id_survives_changed_dates(blog):
    before = ids(blog)
    for date in ("2024-06-01 10:00", "March 3, 2025"):
        blog.page("a.md", "Other Title", date=date, tags=["py"], category="news", author="Team")
        blog.publish()
        assert ids(blog) == before
    blog.clone(blog.root.with_name("shallow"), "--depth", "1")
    blog.build(env=LOCKED)
    assert ids(blog) == before


def test_an_id_survives_a_changed_date_by_the_snapshot(pelican, tmp_path):
    found = []
    with static_host(tmp_path / "www") as host:
        pelican.configure({"published": True}, url=host.url)
        for date in ("2024-01-01", "2024-02-02", "2024-03-03"):
            pelican.page("a.md", "Some Post", date=date)
            host.deploy(pelican)
            found += ids(host.last)
    assert found == ["tag:127.0.0.1,2024-01-01:/some-post/"] * 3


def test_templates_get_the_first_slug(site):
    if site.generator == "mkdocs":
        site.write("theme/main.html", "<title>T</title>[{{ page.first_slug }}]")
        site.configure(theme={"name": None, "custom_dir": "theme"})
    else:
        site.write("theme/templates/article.html", "<title>T</title>[{{ article.first_slug }}]")
        site.configure(THEME="theme")
    site.build()
    for title, url in [("First Title", "/first-title/"), ("Second Title", "/second-title/")]:
        site.page("a.md", title)
        site.build()
        assert "[first-title]" in site.html(url)


def test_an_authors_feeds_are_not_reported_as_a_folder(pelican):
    for author in ("Staf", "Staff"):
        pelican.page("a.md", "Some Title", author=author)
        result = pelican.build()
    assert "/feeds/staf.atom.xml -> /feeds/staff.atom.xml" in result
