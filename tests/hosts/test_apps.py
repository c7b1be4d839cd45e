"""Old ids in a hydrated app: a real VitePress build in Chromium."""

from contextlib import contextmanager

import pytest
from support.browser import assert_at
from support.built_sites import VitePress
from support.servers import nginx
from support.sites import prose

FILLER = "\n\n".join(prose(f"f{number}x") for number in range(25))
LANDINGS = {
    "/guide.html#setup": ("/guide.html", "install"),
    "/guide.html#usage": ("/other.html", "using"),
}
MORE = """
    types { text/html html; text/css css; text/javascript js; }
    location = /favicon.ico { return 204; }
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    site = VitePress(tmp_path_factory.mktemp("app"))

    def page(name, **topics):
        body = {heading: prose(topic) for heading, topic in topics.items()}
        site.put(name, name.title(), {"Start": FILLER, **body, "End": FILLER})

    site.write("docs/index.md", "".join(f"[{old}]({old})\n\n" for old in LANDINGS))
    page("guide", Setup="s", Usage="u")
    page("other", More="m")
    site.put("about", "About")
    site.build()
    page("guide", Install="s")
    page("other", More="m", Using="u")
    site.rename("about.md", "team.md")
    site.generate()
    site.bodies = bodies(site)
    site.result = site.apply(code=1)
    with nginx(site.root / "nginx-redirects", site.output, extra=MORE) as server:
        yield site, server.url


def bodies(site):
    pages = (site.output / f"{name}.html" for name in ("index", "guide", "other", "team"))
    return [page.read_text().partition("</head>")[2] for page in pages]


@contextmanager
def tab_with_no_errors(browser):
    errors = []
    with browser.new_page() as tab:
        tab.on("console", lambda each: each.type == "error" and errors.append(each.text))
        tab.on("pageerror", errors.append)
        yield tab
    assert not errors


def wait_for_the_app(tab):
    tab.wait_for_function("document.getElementById('app').__vue_app__")


def test_no_body_is_edited_and_a_second_run_changes_nothing(app):
    site, _ = app
    assert bodies(site) == site.bodies
    before = site.files()
    site.apply(code=1)
    assert site.files() == before


@pytest.mark.parametrize("old", LANDINGS)
def test_a_direct_visit(browser, app, old):
    with tab_with_no_errors(browser) as tab:
        tab.goto(app[1] + old, wait_until="commit")
        assert_at(tab, *LANDINGS[old], header=140)
        wait_for_the_app(tab)
        assert_at(tab, *LANDINGS[old], header=140)


@pytest.mark.parametrize("old", LANDINGS)
def test_a_click_that_the_app_follows(browser, app, old):
    with tab_with_no_errors(browser) as tab:
        tab.goto(app[1])
        wait_for_the_app(tab)
        loaded = []
        tab.on("request", lambda each: each.is_navigation_request() and loaded.append(each.url))
        tab.click(f"text={old}")
        assert_at(tab, *LANDINGS[old], header=140)
        assert not any("/guide" in url for url in loaded)
        tab.go_back()
        tab.wait_for_url(f"{app[1]}/")


def test_a_link_in_the_navigation_to_a_moved_page_is_broken(browser, app):
    site, address = app
    assert "error [link-broken] the link to /about.html finds no page" in site.result
    assert "Link to /team.html" in site.result
    assert "[link-redirected] the link to /about.html" not in site.result
    with browser.new_page() as tab:
        tab.goto(f"{address}/about.html")
        assert tab.url == f"{address}/team.html"
        wait_for_the_app(tab)
        tab.click("nav >> text=About")
        tab.wait_for_selector("text=PAGE NOT FOUND")
