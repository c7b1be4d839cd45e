"""The 404 page in Chromium, on a host that serves only files and `404.html`."""

import json
from contextlib import contextmanager

import pytest
from support.browser import assert_ends_at
from support.built_sites import VitePress
from support.plain_host import HostWith404Page
from support.servers import mock_site
from support.sites import URL, MkDocs, Pelican, prose
from support.tools import REPOSITORY

from urlhygiene.hosts.refresh import LARGEST_COPY

BOX = "#urlhygiene-404"
BASE = "/My%20Docs"
REDIRECTS = {
    "/v1/*": "/guide/*",
    "/all/*": "/guide/install/",
    "/top/*": "/*",
    "/dropped/*": "gone",
    "/guide/setup.html": "gone",
    "/door/": "/marker-hidden/",
}
CERTAIN = {
    "/GUIDE/Install/": "/guide/install/",
    "/guide/install": "/guide/install/",
    "/guide/install.html?a=1&b=%20#top": "/guide/install/?a=1&b=%20#top",
    "/guide//install/index.htm": "/guide/install/",
    "/guide/install/).": "/guide/install/",
    "/guide/install%E2%80%9D": "/guide/install/",
    "/CAF%C3%89/": "/caf%C3%A9/",
    "/cafe%CC%81/": "/caf%C3%A9/",
    "/Old-Name/,#x": "/new-name/#x",
    "/v1/Install?q=1": "/guide/install/?q=1",
    "/v1/no%20such/page#x": "/guide/no%20such/page#x",
    "/all/any/thing": "/guide/install/",
    "/top//other.example/": "/other.example/",
    "/top/%5Cother.example/": "/%5Cother.example/",
    "/123/any-title/": "/123/real-title/",
    "/123": "/123/real-title/",
    "/guide/setup": "/guide/setup/",
    "/Notes.TXT).": "/notes.txt",
}


@contextmanager
def serving(site, base="", policy=None):
    host = HostWith404Page(site.output, base, policy)
    with mock_site(host.answer) as origin:
        host.url = origin + base
        yield host


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    site = MkDocs(tmp_path_factory.mktemp("site"))
    settings = {"slugs": {"with_id": True}, "hosts": ["html"]}
    site.configure(settings, url=URL + BASE, theme={"name": "mkdocs", "highlightjs": False})
    site.page("index.md", body="# Home\n\n[Big](a.zip), [notes](notes.txt)")
    for name in ("guide/install", "guide/setup", "café", "old-name", "retired"):
        site.page(f"{name}.md", body=f"# {name.rpartition('/')[2].title()}\n\n{prose(name)}")
    site.page("tag.md", "The <img alt=x> tag", slug="img-tag")
    site.page("a.md", "The Real Title", id=123)
    site.page("marker-hidden.md", "Marker Hidden", noindex=True)
    site.write("docs/a.zip", bytes(LARGEST_COPY + 1))
    site.write("docs/notes.txt", "Notes")
    site.write("docs/marker-unlinked.pdf", "Private")
    site.publish()
    site.rename("old-name.md", "new-name.md")
    site.rename("a.zip", "b.zip")
    site.page("index.md", body="# Home\n\n[Big](b.zip), [notes](notes.txt)")
    site.source("retired.md").unlink()
    site.cli("retire", "/retired/")
    settings["redirects"] = REDIRECTS
    site.configure(settings, url=URL + BASE, theme={"name": "mkdocs", "highlightjs": False})
    site.result = site.build()
    with serving(site, BASE, "script-src 'self'") as host:
        yield site, host


def shown(tab, url):
    """Return what the script adds to the page at a URL where it stays."""
    tab.goto(url, wait_until="networkidle")
    assert tab.url == url
    return tab.inner_text(BOX).split("\n") if tab.query_selector(BOX) else []


def lines(tab, url):
    tab.goto(url)
    tab.wait_for_selector(f"{BOX} p")
    assert tab.url == url
    return [each for each in tab.inner_text(BOX).split("\n") if each]


def test_it_redirects_where_the_answer_is_certain(browser, served):
    _, host = served
    with browser.new_page() as tab:
        for asked, end in CERTAIN.items():
            tab.goto("about:blank")
            tab.goto(host.url + asked, wait_until="commit")
            assert_ends_at(tab, host.url + end)


def test_a_large_file_is_reached_and_stops_no_build(browser, served):
    site, host = served
    assert "The 404 page redirects browsers" in site.result
    with browser.new_page() as tab, tab.expect_download() as download:
        tab.goto(f"{host.url}/a.zip", wait_until="commit")
    assert download.value.url == f"{host.url}/b.zip"


@pytest.mark.parametrize("path", ["/retired/", "/Retired).", "/dropped/a/", "/guide/setup.html"])
def test_a_retired_page(browser, served, path):
    with browser.new_page() as tab:
        assert lines(tab, served[1].url + path) == ["This page has been removed."]


def test_a_guess_is_offered_and_can_be_followed_by_keyboard(browser, served):
    _, host = served
    with browser.new_page() as tab:
        assert lines(tab, f"{host.url}/docs/instal/") == ["You may be looking for:", "Install"]
        offers = tab.get_by_role("status").get_by_role("navigation", name="You may be looking for")
        offers.get_by_role("link").press("Enter")
        assert_ends_at(tab, f"{host.url}/guide/install/")


def test_titles_and_the_asked_url_stay_text(browser, served):
    with browser.new_page() as tab:
        assert "The <img alt=x> tag" in lines(tab, f"{served[1].url}/%3Cimg%20src=x%3E-tag")
        assert not tab.query_selector(f"{BOX} img")


@pytest.mark.parametrize("path", ["/banana-bread/", "/Marker-Hidden/", "/%E0%A4%A", "/constructor"])
def test_nothing_is_shown_where_no_listed_page_fits(browser, served, path):
    with browser.new_page() as tab:
        assert shown(tab, served[1].url + path) == []


def test_the_index_names_nothing_unlisted_and_no_old_url(served):
    index = (served[0].output / "urlhygiene-scripts/pages.json").read_text().lower()
    assert "/new-name/" in index
    assert not any(word in index for word in ("marker", "retired", "/old-name", "door"))


def test_no_other_page_has_the_script(served):
    site, _ = served
    pages = site.output.rglob("*.html")
    assert [page.name for page in pages if "urlhygiene-scripts" in page.read_text()] == ["404.html"]


def test_a_host_that_sends_the_visitor_back_makes_no_loop(browser, served):
    _, host = served
    asked = []

    def answer(path):
        if path == f"{BASE}/guide/install/":
            asked.append(path)
            return 302, {"Location": f"{BASE}/guide/install"}, b""
        return host.answer(path)

    with mock_site(answer) as origin, browser.new_page() as tab:
        tab.goto(f"{origin}{BASE}/guide/install", wait_until="commit")
        tab.wait_for_selector(f"{BOX} a")
    assert len(asked) == 3


def test_verify_knows_what_the_page_serves(served):
    site, host = served
    result = site.cli("verify", host.url)
    assert "none wrong" in result
    assert "Not asked for" not in result

    def stale(path):
        status, headers, body = host.answer(path)
        if path.endswith("pages.json"):
            body = json.dumps(json.loads(body) | {"answers": {}}).encode()
        return status, headers, body

    with mock_site(stale) as origin:
        result = site.cli("verify", origin + BASE, code=1)
    assert "/a.zip answered 404" in result
    assert "/v1/any-page/ answered 404" in result


def test_the_ranking_is_the_python_rankers(browser, served):
    table = json.loads((REPOSITORY / "tests/cases/ranking.json").read_text())
    rank = """async ([root, table]) => {
        const {rank} = await import(`${root}/urlhygiene-scripts/ranking.js`);
        const picks = (url) => rank(Object.entries(table.pages), decodeURIComponent(url));
        return Object.keys(table.cases).map((url) => [url, picks(url).map(([page]) => page)]);
    }"""
    with browser.new_page() as tab:
        tab.goto(f"{served[1].url}/")
        assert dict(tab.evaluate(rank, [served[1].url, table])) == table["cases"]


THEMES = {
    "mkdocs": {"name": "mkdocs", "highlightjs": False},
    "readthedocs": {"name": "readthedocs", "highlightjs": False},
    "material": {"name": "material", "font": False, "features": ["navigation.instant"]},
    "material-dark": {"name": "material", "font": False, "palette": {"scheme": "slate"}},
    "simple": None,
    "notmyidea": None,
}
CONTRAST = """(text) => {
    const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
    let behind = text;
    while (behind && parts(getComputedStyle(behind).backgroundColor)[3] === 0) {
        behind = behind.parentElement;
    }
    const back = behind ? parts(getComputedStyle(behind).backgroundColor) : [255, 255, 255];
    const light = ([r, g, b]) => 0.05 + [r, g, b].reduce(
        (sum, each, at) => sum + [0.2126, 0.7152, 0.0722][at] * (each / 255) ** 2.2, 0);
    const ratio = light(parts(getComputedStyle(text).color)) / light(back);
    return Math.max(ratio, 1 / ratio);
}"""


def themed(root, theme, **settings):
    site = MkDocs(root) if THEMES[theme] else Pelican(root)
    if THEMES[theme]:
        site.configure(settings, theme=THEMES[theme])
    else:
        site.configure(settings, THEME=theme, url=None)
        site.page("pages/404.md", "Not found", "Sorry.", save_as="404.html", status="hidden")
    for title in ("Installing on Linux", "Installing on Windows", "Configuration"):
        site.page(f"{title[-5:]}.md", title, prose(title[-5:]))
    site.build()
    return site


@pytest.mark.parametrize("theme", THEMES)
def test_it_is_readable_in_each_theme(browser, tmp_path, theme):
    with serving(themed(tmp_path, theme)) as host, browser.new_page() as tab:
        found = lines(tab, f"{host.url}/old/installing/")
        assert found[1:] == ["Installing on Linux", "Installing on Windows"]
        assert tab.eval_on_selector(f"{BOX} p", CONTRAST) > 4.5
        heading = tab.locator("h1, h2").filter(has_text="404" if THEMES[theme] else "Not found")
        assert 0 < tab.locator(BOX).bounding_box()["y"] - heading.bounding_box()["y"] < 200
        tab.click(f"{BOX} a")
        assert_ends_at(tab, f"{host.url}/installing-linux/")


def test_its_words_follow_the_pages_language_and_can_be_set(browser, mkdocs):
    mkdocs.page("a.md", "Installation")
    theme = {"name": "material", "font": False, "language": "pt-BR"}
    settings = {"redirects": {"/x/": "gone"}, "not_found": {"removed": "<b>Foi-se</b>"}}
    mkdocs.configure(settings, theme=theme)
    mkdocs.build()
    with serving(mkdocs) as host, browser.new_page() as tab:
        assert lines(tab, f"{host.url}/instalation/")[0] == "Talvez você esteja procurando:"
        assert lines(tab, f"{host.url}/x/") == ["<b>Foi-se</b>"]


def test_in_a_hydrated_app(browser, tmp_path):
    site = VitePress(tmp_path)
    site.write("docs/index.md", "[About](about.md), [other](other.md)")
    site.put("about", "About")
    site.put("other", "Other")
    site.build()
    before = site.files()
    site.apply()
    assert site.files() == before
    with serving(site) as host, browser.new_page() as tab:
        errors = []
        tab.on("pageerror", errors.append)
        tab.on("console", lambda each: "ydration" in each.text and errors.append(each.text))
        tab.goto(f"{host.url}/team/abuot", wait_until="networkidle")
        assert tab.is_visible(f".NotFound {BOX}")
        tab.click(f"{BOX} a")
        assert_ends_at(tab, f"{host.url}/about.html")
        tab.wait_for_selector(BOX, state="detached")
        tab.goto(f"{host.url}/About", wait_until="commit")
        assert_ends_at(tab, f"{host.url}/about.html")
    assert not errors
