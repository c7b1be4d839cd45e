"""Old deep links in Chromium, on Material with instant navigation and on Pelican's own theme."""

from contextlib import ExitStack

import pytest
from support.browser import assert_at
from support.sections import TOC, text
from support.servers import nginx
from support.sites import MkDocs, Pelican, prose

FILLER = "\n\n".join(prose(f"f{number}x") for number in range(25))
POLICY = "add_header Content-Security-Policy \"script-src 'self'\" always;"
TYPES = "types { text/html html; text/css css; text/javascript js; text/xml xml; }"
# Material takes a click only once it has read the sitemap, and then takes an earlier one too.
CLICK = """([href, isForMaterial]) => {
    if (isForMaterial) addEventListener("click", event => event.preventDefault(), {once: true});
    const link = document.body.appendChild(document.createElement("a"));
    link.href = href;
    link.click();
}"""
LANDINGS = {
    "/guide/#setup": ("/handbook/", "install"),
    "/handbook/#setup": ("/handbook/", "install"),
    "/handbook/#usage": ("/other/", "using"),
    "/guide/#usage": ("/other/", "using"),
    "/guide/#%C3%BCber": ("/other/", "über-uns"),
    "/pasted/": ("/other/", "joined"),
    "/pasted/#first": ("/other/", "first"),
    "/pasted/#second": ("/other/", "renamed"),
}


@pytest.fixture(scope="module", params=[MkDocs, Pelican])
def served(request, tmp_path_factory):
    """The site, and its address with 301s, with those under a policy, and with refresh pages."""
    site = request.param(tmp_path_factory.mktemp("site"))
    if site.generator == "mkdocs":
        theme = {"name": "material", "font": False, "features": ["navigation.instant"]}
        site.configure(theme=theme, markdown_extensions=["attr_list"])
    else:
        toc = TOC["pelican"]["MARKDOWN"]["extension_configs"] | {"markdown.extensions.extra": {}}
        site.configure(THEME="notmyidea", MARKDOWN={"extension_configs": toc})

    def page(name, title, **topics):
        site.page(name, title, f"{FILLER}\n\n{text(**topics)}## End\n\n{FILLER}")

    page("a.md", "Guide", Setup="s", Usage="u", **{"About {#über}": "a"})
    page("b.md", "Other", More="m")
    site.page("c.md", "Pasted", text(First="x", Second="y"))
    site.publish()
    page("a.md", "Handbook", Install="s")
    page(
        "b.md",
        "Other",
        More="m",
        Joined="j",
        Using="u",
        First="x",
        Renamed="y",
        **{"Us {#über-uns}": "a"},
    )
    site.source("c.md").unlink()
    site.cli("move", "/pasted/", "b.md#joined")
    assert "no findings" in site.build()

    includes, none = site.root / "nginx-redirects", site.root / "no-rules"
    for name in ("maps.conf", "server.conf"):
        site.write(f"no-rules/{name}", "")
    with ExitStack() as stack:
        ways = {"301": (includes, ""), "policy": (includes, POLICY), "refresh": (none, "")}
        yield (
            site,
            {
                way: stack.enter_context(nginx(rules, site.output, extra=TYPES + extra)).url
                for way, (rules, extra) in ways.items()
            },
        )


@pytest.mark.parametrize("way", ["301", "policy", "refresh"])
def test_a_direct_load(browser, served, way):
    with browser.new_page() as tab:
        for old, landing in LANDINGS.items():
            tab.goto("about:blank")
            tab.goto(served[1][way] + old, wait_until="commit")
            assert_at(tab, *landing)


def test_a_change_of_fragment(browser, served):
    with browser.new_page() as tab:
        tab.goto(served[1]["301"] + "/handbook/")
        assert not tab.is_visible("#usage")
        tab.evaluate("location.hash = 'usage'")
        assert_at(tab, "/other/", "using")


def test_a_click_does_not_lead_to_a_redirects_section_again(browser, served):
    with browser.new_page() as tab:
        tab.goto(served[1]["301"] + "/pasted/")
        assert_at(tab, "/other/", "joined")
        # As Material's navigation.tracking does, at the top of the page.
        tab.evaluate("history.replaceState(null, '', location.search); document.body.click()")
        assert tab.evaluate("new Promise(done => setTimeout(() => done(location.hash), 50))") == ""


def test_with_no_javascript(browser, served):
    with browser.new_page(java_script_enabled=False) as tab:
        tab.goto(served[1]["301"] + "/guide/#setup")
        assert_at(tab, "/handbook/", "install")
        tab.goto(served[1]["301"] + "/guide/#usage")
        tab.click("#usage a")
        assert_at(tab, "/other/", "using")


@pytest.mark.parametrize("start", ["/", "/handbook/"])
@pytest.mark.parametrize("old", ["/handbook/#setup", "/handbook/#usage"])
def test_a_click_which_material_makes_an_instant_navigation(browser, served, start, old):
    site, addresses = served
    # Material navigates instantly only to what the sitemap lists.
    sitemap = site.output / "sitemap.xml"
    sitemap.write_text(sitemap.read_text().replace(site.url, addresses["301"]))
    with browser.new_page() as tab:
        tab.goto(addresses["301"] + start)
        if site.generator == "mkdocs":
            # Material notes the first scroll position a moment late, and would then go back to it.
            tab.wait_for_function("history.state !== null")
        loaded = []
        tab.on("request", lambda each: each.is_navigation_request() and loaded.append(each.url))
        tab.evaluate(CLICK, [old, site.generator == "mkdocs"])
        assert_at(tab, *LANDINGS[old])
    if site.generator == "mkdocs":
        assert not any("/handbook/" in url for url in loaded)
