"""The host files, served by real nginx, Netlify's matcher and Chromium."""

import os
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import servers
from support.servers import Answer, Netlify, nginx, nginx_test, running_nginx, server_block
from support.tools import program

from urlhygiene import urls
from urlhygiene.history.model import Entry, History
from urlhygiene.history.target import GONE
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Deployment
from urlhygiene.redirects.derivation import derive
from urlhygiene.redirects.rules import read_rules
from urlhygiene.settings.schema import parse_settings
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Address, Page, Site
from urlhygiene.site.owner import Owner
from urlhygiene.support.files import Folder
from urlhygiene.urls import SiteUrl


def entry(url, owner, gone=False):
    return Entry(url, Owner(owner), target=GONE if gone else None)


def deploy(root, pages, entries, *, base="", hosts=HOSTS, normalize=False, rules=None):
    """Write pages, each given by its decoded path, and the host files for a history."""
    url = SiteUrl.parse(f"https://site.example{base}")
    site, output = Site(root, "docs", root / "site", url, url), Folder(root / "site")
    live = []
    for number, path in enumerate(pages):
        file = path[1:] + ("index.html" if path.endswith("/") else "" if "." in path else ".html")
        live.append(Page(Owner(f"p{number}"), Address.of(file, path), Address.of(file, path)))
        output.write(file, f"p{number}".encode())
    catalog = Catalog(live, ())
    derived = derive(History(tuple(entries)), catalog, list(read_rules(rules or {}, url)))
    assert derived.problems == derived.lost == []
    nginx_options = {"dir": "nginx", "normalize": normalize}
    chosen = parse_settings({"hosts": list(hosts), "nginx": nginx_options}).host_options
    for host, options in chosen.items():
        host.write(Deployment(site, catalog, derived.redirects, output, chosen), options)
    return root / "nginx", output.path


segments = st.one_of(
    st.text(" \"'$;{}#%?*:\\&<>+,=@|^[]()~`.aAé東я😀", min_size=1, max_size=6),
    st.sampled_from(
        ["x" * 200, "東" * 80, "About", "about", ":splat", "*", "$uri", "%2F", "e\u0301"]
    ),
    st.sampled_from(['";return 200;"', "</a><script>x", " 200! # /* ", "%0D%0ASet-Cookie: a"]),
).filter(lambda name: not {".", ".."} & set(name.split("\\")) and not name.startswith("."))
paths = st.lists(segments, min_size=1, max_size=2).map(lambda parts: f"/{'/'.join(parts)}/")


@settings(max_examples=60)
@given(
    st.lists(
        paths, min_size=1, max_size=4, unique_by=lambda path: urls.ignoring_case(urls.escape(path))
    ),
    st.lists(st.tuples(paths, st.integers(-1, 3)), max_size=10, unique_by=lambda row: row[0]),
    st.sampled_from(["", "/sub"]),
    st.booleans(),
)
def test_each_old_url_takes_one_hop_and_nothing_can_be_injected(pages, olds, base, normalize):
    olds = {old: number for old, number in olds if old not in pages and number < len(pages)}
    entries = [entry(urls.escape(old), f"p{n}", gone=n < 0) for old, n in olds.items()]
    folded = {urls.ignoring_case(urls.escape(page)) for page in pages}
    with tempfile.TemporaryDirectory() as root:
        includes, output = deploy(Path(root), pages, entries, base=base, normalize=normalize)
        netlify = Netlify(output, base)
        targets = {base + quote(page) for page in pages} | {f"{base}/404.html"}
        assert all(rule["to"] in targets and rule["status"] in (301, 410) for rule in netlify.rules)
        with nginx(includes, output, base) as server:
            for host in (server, netlify):
                for page in pages:
                    assert host.get(base + quote(page)) == Answer(200), host.name
                for old, number in olds.items():
                    if host is netlify and urls.ignoring_case(urls.escape(old)) in folded:
                        continue  # Netlify serves a page without regard to case
                    right = Answer(410) if number < 0 else Answer(301, base + quote(pages[number]))
                    for spelling in (old, old[:-1], f"{old}index.html"):
                        assert host.get(base + quote(spelling)) == right, host.name
        for number, page in enumerate(pages):
            assert (output / page[1:] / "index.html").read_text() == f"p{number}"
        for file in output.rglob("index.html"):
            if file.is_file() and (text := file.read_text()).startswith("<"):
                tags = [element.tag for element in lxml.html.fromstring(text).iter()]
                assert tags == [
                    "html",
                    "head",
                    "meta",
                    "meta",
                    "title",
                    "link",
                    "meta",
                    "body",
                    "p",
                    "a",
                    "script",
                ]


def test_a_browser_leaves_some_punctuation_raw(tmp_path):
    includes, output = deploy(tmp_path, ["/new/"], [entry("/a,b+c(d)/", "p0")])
    with nginx(includes, output) as server:
        for host in (server, Netlify(output)):
            assert host.get("/a,b+c(d)/") == host.get("/a%2Cb%2Bc%28d%29/") == (301, "/new/")


def test_twins_that_differ_by_a_slash_or_html_never_loop_on_netlify(tmp_path):
    entries = [entry("/manual", "p0"), entry("/flat.html", "p1"), entry("/bare/", "p2")]
    includes, output = deploy(tmp_path, ["/manual/", "/flat/", "/bare"], entries)
    netlify = Netlify(output)
    assert {(rule["from"], rule["force"]) for rule in netlify.rules} == {("/flat.html", False)}
    assert not (output / "flat.html").exists()
    with nginx(includes, output) as server:
        assert server.get("/manual") == (301, "/manual/")
        assert server.get("/bare/") == (301, "/bare")
        for host in (server, netlify):
            assert host.get("/flat.html") == (301, "/flat/")
            assert [host.get(url).status for url in ("/manual/", "/flat/", "/bare")] == [200] * 3


def test_a_410_reaches_the_users_error_page(tmp_path):
    includes, output = deploy(tmp_path, ["/gone.html"], [entry("/old/", "x", gone=True)])
    with nginx(includes, output, extra="error_page 410 /gone.html;") as server:
        response, body = servers.request(server.port, "/old/")
    assert (response.status, body) == (410, "p0")


def test_a_request_cannot_steer_a_trees_redirect(tmp_path):
    includes, output = deploy(tmp_path, ["/a/"], [], rules={"/v1/*": "/*"})
    with nginx(includes, output) as server:
        assert server.get("/v1//evil.example/") == (301, "/evil.example/")
        assert server.get("/v1/\\evil.example/") == (404, None)
        assert server.get("/v1/%0D%0AX:%20y") == (301, "/%0D%0AX:%20y")


def test_normalize_corrects_case_and_strips_junk_parameters(tmp_path):
    includes, output = deploy(
        tmp_path, ["/guide/", "/мир/"], [entry("/old/", "p0")], normalize=True
    )
    with nginx(includes, output) as server:
        for asked, right in {
            "/guide/": None,
            "/guide/?a=1&sidebar=2&xsid=3": None,
            "/GUIDE/?a=1": "/guide/?a=1",
            quote("/МИР/"): quote("/мир/"),
            "/guide/?utm_source=x": "/guide/",
            "/guide/?sid=1&a=1&gclid=2&fbclid&b=%26&PHPSESSID=3&c": "/guide/?a=1&b=%26&c",
            "/Old/?jsessionid=1&q=a": "/guide/?q=a",
        }.items():
            assert server.get(asked) == ((301, right) if right else (200, None)), asked
        assert server.get("/Nothing/?sid=1") == (404, None)


def test_nginx_needs_no_tuning_with_none_or_100_000_redirects_beside_a_users_map(tmp_path):
    long = "/" + "x" * 120 + "/"
    many = [entry(f"/blog/post-number-{n}/", f"p{n % 2}") for n in range(100_000)]
    sites = [
        deploy(tmp_path / name, ["/a/", "/b/"], entries, hosts=["nginx"])
        for name, entries in {"none": [], "one": [entry(long, "p1")], "many": many}.items()
    ]
    ports = [servers.free_port() for _ in sites]
    http = "map $host $mine { default 1; site.example 2; }" + "".join(
        server_block(port, *site) for port, site in zip(ports, sites, strict=True)
    )
    assert nginx_test(http) == ""
    with running_nginx(http, ports[2]) as big:
        for n in range(0, 100_000, 997):
            assert big.get(f"/blog/post-number-{n}/") == (301, "/b/" if n % 2 else "/a/")
        assert big.get("/blog/post-number-100000/") == big.get(long) == (404, None)
        assert servers.Nginx(ports[1]).get(long) == (301, "/b/")
        assert servers.Nginx(ports[0]).get(long) == (404, None)


@pytest.mark.parametrize("normalize", [False, True])
def test_every_rule_of_a_split_table_is_reached(tmp_path, normalize):
    olds = [f"/é{n}/" if n % 3 else f"/x.{n}.html" for n in range(1100)]
    olds += [f"/?p={n}" for n in range(1100)]
    entries = [entry(old, "p0") for old in olds]
    includes, output = deploy(tmp_path, ["/a/"], entries, hosts=["nginx"], normalize=normalize)
    with nginx(includes, output) as server:
        assert {server.get(quote(old, "/?=")) for old in olds} == {(301, "/a/")}


def test_a_refresh_page_takes_a_browser_along_with_its_query_and_fragment(tmp_path):
    _, output = deploy(tmp_path, ["/new é/"], [entry("/old/", "p0")], hosts=["html"])
    shows_its_url = b"<body><script>document.body.append(location.href)</script>"

    def answer(path):
        old = path.startswith("/old/")
        body = (output / "old/index.html").read_bytes() if old else shows_its_url
        return 200, {"Content-Type": "text/html"}, body

    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        *(f"--user-data-dir={tmp_path / 'profile'}", "--virtual-time-budget=5000", "--dump-dom"),
    ]
    with servers.mock_site(answer) as address:
        command = [program("chromium"), *flags, f"{address}/old/?ref=mail#part"]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert f"{address}/new%20%C3%A9/?ref=mail#part" in dom


def test_a_query_that_leads_to_its_own_path_gets_no_netlify_rule(tmp_path):
    includes, output = deploy(tmp_path, ["/"], [entry("/?page_id=2", "p0")])
    assert Netlify(output).rules == []
    with nginx(includes, output) as server:
        assert server.get("/?page_id=2") == (301, "/")
