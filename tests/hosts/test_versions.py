"""Material's version switcher and the top 404 page in Chromium, with three versions from mike."""

import shutil

import pytest
from support.browser import assert_ends_at
from support.plain_host import HostWith404Page
from support.sections import text
from support.servers import mock_site
from support.sites import URL, MkDocs, prose, run

CONFIG = {
    "theme": {"name": "material", "font": False, "features": ["navigation.instant"]},
    "extra": {"version": {"provider": "mike"}},
    "url": f"{URL}/docs/",
}
# 1.0 was built without urlhygiene.
SAME_PLACES = [
    ("1.0/guide/install/", "2.0/manual/setup/", "3.0/handbook/start/"),
    ("1.0/guide/install/#linux", "2.0/manual/setup/#debian", "3.0/handbook/start/#ubuntu"),
    ("1.0/guide/install/#usage", "2.0/manual/setup/#usage", "3.0/faq/#usage"),
    ("1.0/guide/", "2.0/manual/", "3.0/handbook/"),
    ("1.0/faq/?a=1", "2.0/faq/?a=1", "3.0/faq/?a=1"),
    ("1.0/", "2.0/", "3.0/"),
]
ONE_WAY = [
    ("latest/handbook/start/#ubuntu", "2.0/manual/setup/#debian"),
    ("3.0/handbook/new/", "2.0/manual/"),
    ("3.0/handbook/new/", "1.0/guide/"),
    ("2.0/manual/dropped/", "3.0/handbook/"),
    ("2.0/merged/", "3.0/faq/#why"),
    ("3.0/marker/", "2.0/marker/"),
    ("3.0/manual/setup/", "2.0/manual/"),
    ("2.0/a/", "1.0/b/"),
    ("2.0/c/", "1.0/a/"),
    ("2.0/preview/", "3.0/"),
]
TYPED = {
    "3.0/guide/install/#linux": "3.0/handbook/start/#linux",
    "latest/Guide/Install": "latest/handbook/start/",
    "2.0/handbook/start/?a=1#ubuntu": "2.0/manual/setup/?a=1#debian",
    "1.0/handbook/start/#ubuntu": "1.0/guide/install/#linux",
    "1.0/manual/": "1.0/guide/",
    "1.0/A/).": "1.0/a/",
    "1.0/FAQ).": "1.0/faq/",
    "guide/install/": "latest/handbook/start/",
    "faq/#why": "latest/faq/#why",
}


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    site = MkDocs(tmp_path_factory.mktemp("project"))

    def deploy(version):
        site.commit()
        site.git("config", "user.name", "Test")
        site.git("config", "user.email", "test@site.example")
        run("mike", "deploy", "--update-aliases", version, "latest", cwd=site.root)

    def write(name, heading, **sections):
        site.page(name, body=f"# {heading}\n\n{prose(heading)}\n\n{text(**sections)}")

    def move(old, new):
        site.source(old).rename(site.source(new))

    site.configure(enabled=False, **CONFIG)
    write("guide/index.md", "Guide")
    write("guide/install.md", "Install", Linux="l", Usage="u")
    write("guide/dropped.md", "Dropped")
    write("merged.md", "Merged")
    write("faq.md", "Questions", Why="w")
    site.page("marker.md", body=prose("m"), noindex=True)
    site.page("preview.md", body=f"# Preview\n\n{prose('p')}", noindex=True)
    write("a.md", "Apples")
    write("b.md", "Bananas")
    deploy("1.0")

    move("a.md", "c.md")
    move("b.md", "a.md")
    site.commit()
    site.configure(**CONFIG)
    site.cli("init", "--yes")
    site.publish()
    move("guide", "manual")
    move("manual/install.md", "manual/setup.md")
    write("manual/setup.md", "Install", Debian="l", Usage="u")
    deploy("2.0")

    site.commit()
    move("manual", "handbook")
    move("handbook/setup.md", "handbook/start.md")
    write("handbook/start.md", "Install", Ubuntu="l")
    write("faq.md", "Questions", Why="w", Usage="u")
    for name in ("handbook/dropped.md", "merged.md"):
        site.source(name).unlink()
    site.configure({"redirects": {"/merged/": "/faq/#why"}}, **CONFIG)
    deploy("3.0")
    move("preview.md", "marker-preview.md")
    write("preview.md", "Prerequisites")
    write("handbook/new.md", "Novelty")
    write("manual/setup.md", "Unrelated")
    deploy("3.0")
    run("mike", "set-default", "latest", cwd=site.root)

    pages = tmp_path_factory.mktemp("pages") / "branch"
    site.git("clone", "-q", "-b", "gh-pages", ".", pages)
    shutil.copy(pages / "2.0/404.html", pages)
    assert "marker" not in (pages / "3.0/urlhygiene-scripts/moves.json").read_text()
    with mock_site(HostWith404Page(pages, "/docs").answer) as origin:
        yield f"{origin}/docs/"


def switch(tab, top, start, end):
    tab.goto(top + start)
    tab.hover(".md-version")
    tab.click(f".md-version__link:text-is('{end[:3]}')")
    assert_ends_at(tab, top + end)


@pytest.mark.parametrize("places", SAME_PLACES, ids=lambda each: each[0])
def test_an_older_version_shows_the_same_place(browser, top, places):
    with browser.new_page() as tab:
        for start, end in ((2, 1), (2, 0), (1, 0)):
            switch(tab, top, places[start], places[end])


def test_a_newer_version_shows_the_same_place(browser, top):
    with browser.new_page() as tab:
        switch(tab, top, "2.0/manual/setup/#usage", "3.0/faq/#usage")
        switch(tab, top, "2.0/manual/setup/#debian", "3.0/handbook/start/#debian")
        assert tab.query_selector("#ubuntu > #debian")


@pytest.mark.parametrize(("start", "end"), ONE_WAY)
def test_a_page_that_the_other_lacks_or_has_merged(browser, top, start, end):
    with browser.new_page() as tab:
        switch(tab, top, start, end)


@pytest.mark.parametrize(("typed", "end"), TYPED.items())
def test_a_path_of_another_version(browser, top, typed, end):
    with browser.new_page() as tab:
        tab.goto(top + typed, wait_until="commit")
        assert_ends_at(tab, top + end)


def test_the_404_page_suggests_pages_of_the_version_that_was_asked_for(browser, top):
    with browser.new_page() as tab:
        tab.goto(f"{top}3.0/novelties/")
        assert tab.get_attribute("#urlhygiene-404 a", "href") == f"{top}3.0/handbook/new/"
