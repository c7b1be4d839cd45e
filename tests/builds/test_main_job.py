"""What both generators do alike, through real builds and real hosts."""

import pytest
from support.servers import refresh_target
from support.sites import URL, prose


@pytest.mark.parametrize("url", [URL, f"{URL}/sub/path/"])
def test_a_page_retitled_twice_is_one_301_from_each_earlier_url(site, url):
    site.configure(url=url)
    site.page("the-first-title.md", "The First Title")
    first = site.build()
    assert "/the-first-title/ -> /first-title/" in first
    assert "First build: 1 URL moved" in first
    assert "pin --all" in first
    site.page("the-first-title.md", "A Second Title")
    assert "/first-title/ -> /second-title/  (title changed)" in site.build()
    site.page("the-first-title.md", "Third Title")
    assert "Commit urls.lock and urls.snapshot." in site.build()

    olds = ["/the-first-title/", "/first-title/", "/second-title/", "/first-title"]
    site.assert_answers(
        dict.fromkeys([*olds, "/first-title/index.html"], "/third-title/")
        | {"/first-title/?ref=mail": "/third-title/?ref=mail", "/nothing/": 404}
    )
    assert site.canonicals("/third-title/") == [f"{url.rstrip('/')}/third-title/"]
    assert "/third-title/" in site.sitemap()
    assert not set(olds) & set(site.sitemap())
    assert refresh_target(site.output / "first-title/index.html") == "../third-title/"
    assert site.canonicals("/first-title/") == site.canonicals("/third-title/")
    assert "noindex" not in site.html("/first-title/")


def test_going_back_to_an_earlier_title_makes_no_loop(site):
    for title in ("Alpha Page", "Beta Page", "Alpha Page"):
        site.page("alpha-page.md", title)
        site.build()
    site.assert_answers({"/beta-page/": "/alpha-page/", "/alpha-page/": 200})
    assert "Text." in site.html("/alpha-page/")


def test_a_second_build_changes_nothing(site):
    site.page("old.md", "The New Name", aliases=["/older/"])
    site.write(f"{site.content}/_redirects", "/mine /new-name/ 302\n/* /404.html 404\n")
    site.configure(**({"STATIC_PATHS": ["_redirects"]} if site.content == "content" else {}))
    site.build()
    names = ["urls.lock", "nginx-redirects/maps.conf", "nginx-redirects/server.conf"]
    names += [f"{site.output_name}/_redirects", f"{site.output_name}/sitemap.xml"]
    before = [site.read(name) for name in names]
    site.page("old.md", "The New Name", "An edited body.", aliases=["/older/"])
    again = site.build()
    assert [site.read(name) for name in names] == before
    assert "Commit" not in again
    assert before[3].endswith("# END urlhygiene\n/mine /new-name/ 302\n/* /404.html 404\n")
    site.assert_answers({"/older/": "/new-name/"})


def test_a_slug_wins_and_aliases_redirect(site):
    site.page("a.md", "Some Title")
    site.build()
    aliases = ["/x/", f"{URL}/y.html", "An Obsidian Note"]
    site.page("a.md", "Some Title", slug="the-chosen", aliases=aliases, redirect_from="z, /w.php")
    assert "(slug changed)" in site.build()
    site.assert_answers(
        dict.fromkeys(["/some-title/", "/x/", "/y.html", "/z", "/w.php"], "/the-chosen/")
    )
    assert "Obsidian" not in site.lock


def test_a_page_added_later_records_only_the_url_that_it_had(site):
    site.page("a.md", "First Page")
    site.build()
    site.page("the-later-page.md", "The Later Page")
    site.build()
    site.assert_answers({"/later-page/": 200, "/the-later-page/": 404})


def test_a_deleted_page_fails_the_build_and_leaves_the_history(site):
    site.page("a.md", "Kept Page", "[x](/nowhere/)")
    site.configure({"rules": {"link-broken": "warning"}})
    site.page("doomed-page.md", "Doomed Page")
    site.build()
    before = site.lock
    site.source("doomed-page.md").unlink()
    site.page("a.md", "Retitled Page", "[x](/nowhere/)")
    result = site.build(code=1)
    assert (
        f"{site.content}/doomed-page.md: error [url-lost] /doomed-page/ was published, "
        "and its page is gone."
    ) in result
    assert "urlhygiene retire /doomed-page/" in result
    assert "warning [link-broken]" in result
    assert site.lock == before


def test_a_failing_first_build_still_records_the_generators_urls(site):
    site.page("the-old-page.md", "The Old Page", "The same few words as before. [x](/nowhere/)")
    assert "urlhygiene baseline" in site.build(code=1)
    assert "/the-old-page/" in site.lock
    assert "/old-page/" not in site.lock
    site.source("the-old-page.md").unlink()
    site.page("renamed.md", "The Old Page", "The same few words as before.")
    site.build()
    site.assert_answers({"/the-old-page/": "/old-page/"})


def test_links_follow_a_move_and_no_other_byte_changes(site):
    links = f"""
        <a href="../the-target/?a=1&amp;b=2#part">1</a> <a  HREF = '/the-target'>2</a>
        <a href={URL}/the-target/index.html#part>3</a> [4](../the-target/)
        <a href="https://other.example/the-target/">5</a>

        `<a href="/the-target/">` and /the-target/ <!-- <a href="/the-target/"> -->
        """
    site.page("the-target.md", "The Target", '<p id="part">Hi</p>')
    site.page("source.md", "Source", links)
    site.configure({"canonical": False})
    site.build()
    before = site.html("/source/")
    site.page("the-target.md", "The Target", '<p id="part">Hi</p>', slug="moved")
    assert "info [link-redirected]" in site.build()
    expected = (
        before.replace('"../the-target/', '"../moved/')
        .replace("'/the-target'", "'/moved/'")
        .replace(f"{URL}/the-target/index.html", f"{URL}/moved/")
    )
    after = site.html("/source/")
    assert after == expected != before
    assert after.count("/the-target/") == 4


def test_canonicals_and_the_sitemap_agree(site):
    site.page("main.md", "Größe der Bilder", lang="en", modified="2024-05-06")
    site.page("copy.md", "A Copy", canonical="main.md")
    site.page("away.md", "Far Away", canonical="https://other.example/ä")
    site.page("secret-page.md", "Secret Page", noindex=True)
    site.page("robot-page.md", "Robot Page", robots="noindex, follow")
    site.page("russian.md", "Новый район")
    site.build()
    russian = "/%D0%BD%D0%BE%D0%B2%D1%8B%D0%B9-%D1%80%D0%B0%D0%B9%D0%BE%D0%BD/"
    assert site.canonicals("/новый-район/") == [URL + russian]
    assert site.canonicals("/a-copy/") == [f"{URL}/grosse-der-bilder/"]
    assert site.canonicals("/far-away/") == ["https://other.example/%C3%A4"]
    assert site.select("/secret-page/", "//head/meta[@name='robots']/@content") == ["noindex"]
    listed = site.sitemap()
    assert listed["/grosse-der-bilder/"].startswith("2024-05-06")
    assert listed[russian] is None
    assert not {"/a-copy/", "/far-away/", "/secret-page/", "/robot-page/"} & set(listed)


def test_lastmod_comes_from_git_but_never_from_a_shallow_clone(site, tmp_path):
    site.page("a.md", "Page One")
    site.page("b.md", "Page Two")
    site.commit("2021-01-01T00:00:00+00:00")
    site.page("b.md", "Page Two", "Edited.")
    site.commit("2022-02-02T00:00:00+00:00")
    site.build()
    assert site.sitemap()["/page-one/"].startswith("2021-01-01")
    assert site.sitemap()["/page-two/"].startswith("2022-02-02")
    site.git("clone", "-q", "--depth=1", site.root.as_uri(), tmp_path / "shallow")
    site.root = tmp_path / "shallow"
    site.build()
    assert set(site.sitemap().values()) == {None}


def test_without_a_site_url_it_says_so_once_and_does_the_rest(site):
    site.configure(url=None)
    site.page("the-only-page.md", "The Only Page")
    assert site.build_strictly().text.count("need the site's URL") == 1
    assert site.canonicals("/only-page/") == []
    site.assert_answers({"/the-only-page/": "/only-page/"})


def test_two_pages_at_one_url_are_an_error_that_names_both(site):
    site.page("a.md", "One", slug="same")
    site.page("b.md", "Two", slug="same")
    site.page("c.md", "Three", slug="Bad_Slug")
    result = site.build(code=1)
    assert (
        f"[url-collision] {site.content}/a.md and {site.content}/b.md are both at /same/" in result
    )
    assert "[url-structure] /Bad_Slug/ has upper case and an underscore" in result


def test_titles_are_read_as_typed(site):
    date = "date: 2024-03-05\n"
    titles = {"a": "1.10", "b": "No", "c": "2024-01-02", "d": '"Quoted: 404"'}
    for name, title in titles.items():
        site.write(f"{site.content}/{name}.md", f"---\ntitle: {title}\n{date}---\nText.\n")
    site.build()
    assert {"/1-10/", "/no/", "/2024-01-02/", "/quoted-404/"} <= set(site.sitemap())


def test_slugs_can_be_left_to_the_generator(site):
    site.configure({"slugs": False})
    site.page("the-old-page.md", "The Old Page", aliases=["/older/"])
    assert "moved" not in site.build()
    site.assert_answers({"/the-old-page/": 200, "/older/": "/the-old-page/"})


def test_slug_settings_reach_the_slug(site):
    slugs = {"script": "ascii", "keep": ["of"], "replace": {"A*": "a-star"}, "max_length": 20}
    site.configure({"slugs": slugs, "hosts": ["nginx"], "history": "data/h.lock", "nginx.dir": "n"})
    site.page("a.md", "The A* of Мир and Some More Words")
    site.build()
    assert "/a-star-of-mir-some/" in site.read("data/h.lock")
    assert (site.root / "n/maps.conf").exists()
    assert not (site.output / "_redirects").exists()


def test_a_wrong_setting_is_named_with_the_nearest_right_one(site):
    site.configure({"slugs": {"max_lenght": 3}})
    assert "there is no setting slugs.max_lenght. Did you mean max_length?" in site.build(code=1)


def test_warnings_fail_only_a_strict_build(site):
    site.page("the-new-page.md", "The New Page", '<a href="#nowhere">x</a>')
    assert "warning [link-anchor]" in site.build_strictly(code=1)
    assert "/the-new-page/" in site.lock
    assert "/new-page/" not in site.lock
    site.build()
    assert "/new-page/" in site.lock
    site.configure({"fail_on": "warning"})
    site.build(code=1)
    site.page("the-new-page.md", "The New Page", '<a href="/nowhere/">x</a>')
    site.configure({"fail_on": "never"})
    assert "error [link-broken]" in site.build()


def test_locked_prints_the_missing_lines(site):
    site.page("a.md", "Page One")
    site.build()
    before = site.lock
    site.build(env={"URLHYGIENE_LOCKED": "1"})
    site.page("a.md", "Page Two")
    result = site.build(code=1, env={"URLHYGIENE_LOCKED": "1"})
    assert "urls.lock is locked, and lacks 1 line" in result
    assert f"/page-two/\t{site.content}/a.md" in result
    site.configure({"locked": True, "fail_on": "never"})
    site.build(code=1)
    assert site.lock == before


def test_any_title_under_an_id_leads_to_the_page(site):
    site.configure({"slugs": {"with_id": True}})
    site.page("a.md", "The Real Title", id=123)
    site.page("b.md", "No Id Here")
    site.build()
    urls = ["/123/anything/", "/123", "/123/", "/123/a/b"]
    site.assert_answers(
        dict.fromkeys(urls, "/123/real-title/") | {"/1234/": 404, "/no-id-here/": 200}
    )


def test_an_id_leads_to_its_page_from_an_earlier_folder_that_is_empty(mkdocs):
    mkdocs.page("12/a.md", "Alpha", prose("a"), id=12)
    mkdocs.page("12/b.md", "Beta", prose("b"))
    mkdocs.publish()
    mkdocs.configure({"slugs": {"with_id": True}})
    mkdocs.publish()
    mkdocs.rename("12/a.md", "new/a.md")
    mkdocs.build()
    moved = dict.fromkeys(["/12/12/", "/12/12/any/", "/12/alpha/"], "/new/12/alpha/")
    mkdocs.assert_answers({**moved, "/12/beta/": 200, "/12/other/": 404})


def test_robots_txt_is_extended_and_the_users_own_kept(site):
    site.write(f"{site.content}/robots.txt", "User-agent: *\nDisallow: /private-page/\n")
    static = {"STATIC_PATHS": ["robots.txt"]} if site.content == "content" else {}
    site.configure({"robots": {"disallow": ["/tmp/"]}}, **static)
    site.page("a.md", "Private Page")
    site.build()
    site.build()
    assert (site.output / "robots.txt").read_text() == (
        "User-agent: *\nDisallow: /private-page/\n\n# BEGIN urlhygiene\nUser-agent: *\n"
        f"Disallow: /tmp/\nSitemap: {URL}/sitemap.xml\n# END urlhygiene\n"
    )
    assert "/private-page/" not in site.sitemap()


def test_a_slug_that_is_dropped_is_not_called_a_new_title(site):
    site.page("a.md", "The Title", slug="own")
    site.publish()
    site.page("a.md", "The Title")
    assert "/own/ -> /the-title/  (slug from the title)" in site.build()
