"""Links and refreshes lead where a browser would go. Ada, a WHATWG URL parser, stands for it."""

import random
from html import escape
from types import SimpleNamespace

import pytest
from ada_url import URL

from urlhygiene import urls
from urlhygiene.folder.reading import read_folder
from urlhygiene.hosts import refresh
from urlhygiene.hosts.host import Deployment
from urlhygiene.html.scan import scan
from urlhygiene.lint.findings import lint
from urlhygiene.output.documents import read_documents
from urlhygiene.output.editing import Instructions, edit_pages
from urlhygiene.output.links import LinkState, Router
from urlhygiene.output.tracing import trace_links
from urlhygiene.redirects.model import Redirect, Redirects
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.settings.schema import parse_settings
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.files import Folder
from urlhygiene.urls import SiteUrl

SITE = "https://site.example"
REFRESH = '<meta http-equiv="refresh" content="{}">'.format
PADDING = ["", "", "", " ", "\x01", "\n", "\xa0"]
SCHEMES = ["", "", "", "", "https:", "http:", "HTTPS:", "ht\ttp:", "ftp:"]
SLASHES = ["", "", "/", "//", "//", "///", "\\", "/\\"]
HOSTS = ["site.example", "SITE.example:", "me:p@ss@site.example", "site.example@other.example"]
HOSTS += ["site.example:8000", "site%2Eexample", "site.example."]
SEGMENTS = ["a", "b.html", "..", "..", ".", "", "%2e%2E", ".%2e", "%2e", "...", "a.", "é", "a b"]


def any_href(rng):
    segments = [rng.choice(HOSTS)] * rng.randrange(2) + rng.choices(SEGMENTS, k=rng.randrange(4))
    path = "".join(segment + rng.choice("///\\") for segment in segments)
    path = path[: rng.choice([None, -1])] + rng.choice(["", "", "?q=/../", "#/../\\"])
    return "".join([*map(rng.choice, [PADDING, SCHEMES, SLASHES]), path, rng.choice(PADDING)])


@pytest.mark.parametrize("origin", [SITE, "http://site.example"])
def test_links_resolve_as_in_ada(folder, origin):
    rng, files = random.Random(0), ["index.html", "a/index.html", "a/b/c.html", "a/d/index.html"]
    catalog = Catalog([], files)
    router = Router(SiteUrl(origin), catalog, Redirects(), NetlifyRules())
    for _ in range(1000):
        href, base = any_href(rng), any_href(rng) if rng.random() < 0.3 else ""
        try:
            starts = [URL(base, origin + urls.from_file(file)) for file in files]
            targets = [URL(href, start.href) for start in starts]
        except ValueError:
            continue
        if starts[0].protocol == "ftp:":
            continue
        for file in files:
            folder.write(file, f'<base href="{base}"><a href="{href}">')
        links = trace_links(read_documents(catalog, Folder(folder.root)).values(), router)
        inside = [link for link in links if link.destination.state is not LinkState.OUTSIDE]
        assert {page.file: link.url for link in inside for page in link.pages} == {
            file: urls.respell(target.pathname)
            for file, target in zip(files, targets, strict=True)
            if target.host == "site.example" and target.protocol != "ftp:"
        }, (base, href)


def link_findings(folder, markup, site=SITE):
    folder.write("index.html", "")
    folder.write("a/index.html", markup)
    findings = lint(read_folder(folder.root, SiteUrl.parse(site)), parse_settings({}).rules)
    return [finding.message for finding in findings if finding.rule.startswith("link-")]


@pytest.mark.parametrize(
    ("site", "href", "missing"),
    [
        (SITE, "https:/github.com/x", "/github.com/x"),
        (f"{SITE}/sub", "https:/github.com/x", "/github.com/x"),
        ("", "https:/github.com/x", "/github.com/x"),
        (SITE, "https:github.com/x", "/a/github.com/x"),
        (SITE, "http:/github.com/x", None),
        (SITE, "///github.com/x", None),
        (SITE, "https://site.example:443/x", "/x"),
        (SITE, "http://me@site.example:080/x", "/x"),
        (SITE, ".//a/", "/a//a/"),
        (SITE, "..\\a\\", None),
        (f"{SITE}/sub", "https:/elsewhere/", None),
    ],
)
def test_unusual_links(folder, site, href, missing):
    expected = [f"the link {missing} has no target."] if missing else []
    assert link_findings(folder, f'<a href="{href}">', site) == expected


@pytest.mark.parametrize(
    ("content", "href"),
    [
        ("0; url=a", "a"),
        (" 00.5 , URL = 'a b' c", "a b"),
        ('.1;url="it\'s"', "it's"),
        ("0 a", "a"),
        ("0; url=it's", "it's"),
        ("0; urls", "urls"),
        ("0; url=", None),
        ("0", None),
        ("url=a", None),
        ("0x; url=a", None),
        ("-1; url=a", None),
    ],
)
def test_a_refresh_is_read_as_in_a_browser(content, href):
    page = scan(REFRESH(escape(content)).encode())
    assert page.refresh == href
    assert [reference.href for reference in page.references] == ([href] if href else [])


@pytest.mark.parametrize(
    "markup",
    [
        REFRESH("0; url=../x/"),
        REFRESH("30; url=../x/"),
        REFRESH("0; url=../x/") + '<a href="../x/">',
        REFRESH("0; url=../x/") + f'<a href="{SITE}/x/">',
        REFRESH("soon") + REFRESH("0; url=/x/") + REFRESH("0; url=/y/"),
    ],
)
def test_a_refresh_to_a_missing_page_is_one_broken_link(folder, markup):
    assert link_findings(folder, markup) == ["the link /x/ has no target."]


def test_a_refresh_to_a_live_page_is_fine(folder):
    assert link_findings(folder, REFRESH("0; url=../") + '<a href="../">') == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (REFRESH("0; url=old.html#x"), REFRESH("0; url=new.html#x")),
        (
            REFRESH("9;URL=&#39;/old.html?a&amp;b&#39; ") + "<a href=old.html>",
            REFRESH("9;URL=&#39;/new.html?a&amp;b&#39; ") + "<a href=new.html>",
        ),
        ("<svg><title/></svg><a href=old.html>", "<svg><title/></svg><a href=new.html>"),
        ('<a href="\\\\me@site.example\\old.html">', '<a href="//me@site.example/new.html">'),
        ('<p style="x:url(&#39;old.html&#39;)">', '<p style="x:url(&#39;new.html&#39;)">'),
    ],
)
def test_a_move_is_repaired(folder, before, after):
    folder.write("a.html", before)
    output, catalog = Folder(folder.root), Catalog([], ["a.html", "new.html"])
    redirects = Redirects([Redirect("/old.html", "/new.html", paths=("/old.html",))])
    router = Router(SiteUrl(SITE), catalog, redirects, NetlifyRules())
    edit_pages(read_documents(catalog, output), router, Instructions({}, {}, ()), output)
    assert folder.read("a.html") == after


@pytest.mark.parametrize(
    ("markup", "is_in_the_way"),
    [
        ('<meta http-equiv="X-UA-Compatible" content="IE=edge">', True),
        (REFRESH("600"), True),
        (f"<!-- {REFRESH('0; url=new.html')} -->", True),
        ("<META HTTP-EQUIV=Refresh CONTENT='0; URL=new.html'>", False),
    ],
)
def test_only_a_real_refresh_page_will_do_at_a_moved_url(folder, markup, is_in_the_way):
    folder.write("old.html", markup)
    site = SimpleNamespace(url=SiteUrl(SITE), canonical_url=SiteUrl(SITE))
    redirects = Redirects([Redirect("/old.html", "/new.html", paths=("/old.html",))])
    deployment = Deployment(site, Catalog([], ["new.html"]), redirects, Folder(folder.root), {})
    gaps = [(each.olds, "is in the way" in each.why) for each in refresh.write(deployment, None)]
    assert gaps == [(["/old.html"], True)] * is_in_the_way
    assert folder.read("old.html") == markup
