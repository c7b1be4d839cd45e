"""Each case of each lint rule, on a folder of HTML."""

import pytest
from support.sites import URL

from urlhygiene.folder.reading import read_folder
from urlhygiene.lint.findings import lint
from urlhygiene.output import sitemap
from urlhygiene.settings.schema import parse_settings
from urlhygiene.urls import SiteUrl

BASE = f"{URL}/sub"


def page(url, body="", head=None):
    head = f'<link rel="canonical" href="{BASE}{url}">' if head is None else head
    return f"<!doctype html><html><head>{head}</head>\n<body>{body}</body></html>"


def listing(*urls):
    return sitemap.render([sitemap.Item(BASE + url) for url in urls], SiteUrl())["sitemap.xml"]


def check(folder, files, rule, **settings):
    """The messages of one rule. A file given as None is a plain page."""
    for name, text in ({"index.html": None} | files).items():
        folder.write(name, page("/" + name.removesuffix("index.html")) if text is None else text)
    built = read_folder(folder.root, SiteUrl.parse(BASE))
    findings = lint(built, parse_settings(settings).rules)
    return [
        f"{finding.severity}: {finding.message}" for finding in findings if finding.rule == rule
    ]


@pytest.mark.parametrize(
    ("markup", "target"),
    [
        ('<a href="b/">', "link /a/b/"),
        (f'<a href="{BASE}/x">', "link /x"),
        ('<a href="//site.example/sub/x">', "link /x"),
        ('<img srcset="../pic.png 1x, big.png 2x">', "image /a/big.png"),
        ('<script src="/sub/x.js"></script>', "script /x.js"),
        ('<link rel="stylesheet" href="x.css?v=1">', "stylesheet /a/x.css"),
        ('<base href="/sub/deep/"><a href="x"><a href="../pic.png">', "link /deep/x"),
        ('<a href="../Flat.html">', "link /Flat.html"),
        ('<a href="../v1/none">', "link /v1/none"),
        ('<a href="../flat.html/"><a href="../htm/">', "link /flat.html/"),
        ('<a href="../dead">', "link /dead"),
        ('<a href="../flat"><a href="/elsewhere/"><a href="mailto:a@b.example"><a href="">', None),
        (
            '<a href="../old"><a href="../v1/flat.html"><a href="../app/x"><a href="../p?id=7">',
            None,
        ),
        ('<a href=" ../my%20file.pdf "><a href="https://other.example/sub/x">', None),
        ('<base href="https://other.example/"><a href="x">', None),
    ],
)
def test_broken_links(folder, markup, target):
    rules = (
        "/sub/old /sub/a/\n/sub/v1/* /sub/:splat\n/sub/app/:id /sub/ 200\n/sub/dead /sub/none\n"
        "/sub/p id=:id /sub/\n/* /404.html 404\n"
    )
    files = {
        "flat.html": None,
        "pic.png": "",
        "htm/index.htm": "",
        "my file.pdf": "",
        "_redirects": rules,
    }
    found = check(folder, files | {"a/index.html": page("/a/", markup)}, "link-broken")
    assert found == ([f"error: the {target} has no target."] if target else [])


def body(markup):
    return {"index.html": page("/", markup)}


def head(markup, more=""):
    return {"a/index.html": page("/a/", more, markup)}


CANONICAL = '<link rel="canonical" href="{}">'.format
OWN, REFRESH = CANONICAL(f"{BASE}/a/"), '<meta http-equiv="refresh" content="0; url=../">'
LONG = "x" * 73


@pytest.mark.parametrize(
    ("rule", "files", "message"),
    [
        ("url-structure", {"a b/x.html": None}, "error: /a%20b/x.html has a space."),
        ("url-structure", {"a+b.html": None}, "has special characters."),
        ("url-structure", {"a.md.html": None}, "has a doubled extension."),
        ("url-structure", {"blog/pt_BR/a/index.html": None}, None),
        ("url-structure", {"pt-BR/index.html": None, "My_File.PDF": "", "404.html": ""}, None),
        ("url-length", {f"{LONG}/index.html": None}, "warning: /x"),
        ("url-length", {f"{LONG[1:]}/index.html": None, f"{'я' * 60}/index.html": None}, None),
        ("url-length", {f"{LONG}{'y' * 26}/index.html": None}, "error: /x"),
        ("url-keywords", {"post-123.html": page("", "<h1>Cats</h1>")}, "an id where words"),
        ("url-keywords", {"0f3a9c27b1d04e6f.html": page("", "<h1>Cats</h1>")}, "an id where words"),
        ("url-keywords", {"misc.html": page("", "<h1>Cats</h1>")}, "no word of its title, 'Cats'"),
        ("url-keywords", {"install.html": page("", "<h1>Installation</h1>")}, None),
        (
            "url-keywords",
            {"tags/x.html": page("", "<h1>Posts</h1>")},
            None,
        ),
        ("url-keywords", {f"{n}.html": f"<title>{n} | S</title><h1>S</h1>" for n in "xyz"}, None),
        ("url-date", {"2024-01-31-news.html": None}, "1 URL with a date"),
        ("url-trailing-slash", head(CANONICAL(f"{BASE}/a")), "/a/ has the canonical /a, which"),
        ("url-trailing-slash", {"a/index.html": None, "b.html": None}, "the site mixes styles"),
        ("url-trailing-slash", {"a/index.html": None, "a/b.html": None}, None),
        ("url-repeated", {"a/b/a/b/index.html": None}, "/a/b/a/b/ repeats /a/b/."),
        ("url-repeated", {"2024/01/01/x.html": None, "api/api/index.html": None}, None),
        ("url-collision", {"A.html": None, "a.html": None}, "are at /A.html and /a.html"),
        ("redirect", {"_redirects": "/sub/a /sub/b\n/sub/b /sub/a 200"}, "from /a loops or leads"),
        ("redirect", {"_redirects": "/sub/a /sub/ 301!", "a/index.html": None}, "from /a hides"),
        ("link-anchor", body('<a href="#é"><a href="#top"><a name="n" href="#n">'), "anchor"),
        ("link-anchor", body('<a id="é" href="#%C3%A9"><a href="#:~:text=x"><a href="#/r">'), None),
        ("link-redirected", head(REFRESH) | body('<a href="a/">'), "link to /a/ uses an old URL"),
        ("link-parameters", body('<a href="./;jsessionid=1">'), "error: the link to / carries a"),
        ("link-parameters", body('<a href="?utm_source=x">'), "warning: the link to / carries tr"),
        ("link-parameters", body('<a href="?a=1&b=2&c=3&d=4">'), "has 4 parameters"),
        ("link-parameters", body("".join(f'<a href="?c={n}">' for n in range(6))), "6 different"),
        ("link-parameters", body("".join(f'<a href="?page={n}">' for n in range(9))), None),
        ("link-encoding", {"é.pdf": ""} | body('<a href="é.pdf">'), "raw non-ASCII"),
        ("canonical", head(""), "warning: /a/ has no canonical."),
        ("canonical", head(OWN * 2), "error: /a/ has 2 canonicals."),
        ("canonical", head(CANONICAL("/sub/a/")), "has a relative canonical"),
        ("canonical", head("", OWN), "outside <head>"),
        ("canonical", head(CANONICAL(f"{BASE}/a/?gclid=1")), "junk parameters"),
        ("canonical", head(CANONICAL(f"{BASE}/r/")) | {"r/index.html": REFRESH}, "which redirects"),
        ("canonical", head(CANONICAL("https://other.example/")), None),
        ("sitemap", {"sitemap.xml": listing("/", "/x/")}, "lists /x/, which does not exist"),
        ("sitemap", {"sitemap.xml": listing("/", "/a/")} | head(REFRESH), "which redirects"),
        (
            "sitemap",
            {"sitemap.xml": listing("/", "/a/")} | head(CANONICAL(f"{BASE}/")),
            "not canon",
        ),
        (
            "sitemap",
            {"sitemap.xml": listing("/"), "robots.txt": "User-agent: *\nDisallow: /\nAllow: /a/"},
            "robots",
        ),
        (
            "sitemap",
            {"sitemap.xml": listing("/")} | head(OWN),
            "warning: /a/ is not in the sitemap",
        ),
        ("sitemap", {"sitemap.xml": listing("/", "x/")}, f"is not on {BASE}/"),
        ("sitemap", {"sitemap.xml": "<!DOCTYPE urlset []><urlset/>"}, "has a DOCTYPE"),
        ("sitemap", {"sitemap.xml": listing("/", "/a/")} | head(OWN), None),
    ],
)
def test_each_case_of_each_rule(folder, rule, files, message):
    found = check(folder, files, rule)
    assert [message in each for each in found] == ([True] if message else []), found


def test_thresholds_severities_and_ignores_are_settings(folder):
    files = {"abcdef/index.html": page("/abcdef/", '<a href="x"><a href="../api/y">')}
    rules = {
        "url-length": {"warn_at": 5, "severity": "info"},
        "link-broken": {"ignore": ["/api/*"]},
    }
    assert check(folder, files, "url-length", rules=rules) == [
        "info: /abcdef/ is 8 characters long."
    ]
    assert len(check(folder, files, "link-broken", rules=rules)) == 1
    assert check(folder, files, "link-broken", rules={"link-broken": False}) == []


def test_a_string_in_a_script_is_no_link_with_repeated_segments(folder):
    script = page("/a/a/", "<script>t('clipboard.copy')</script>")
    assert check(folder, {"a/a/index.html": script}, "url-repeated") == []
