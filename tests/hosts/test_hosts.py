"""What is particular to nginx, Netlify's matcher and refresh pages in Chromium."""

import os
import subprocess
from urllib.parse import quote

import pytest
from support import host_files, servers
from support.host_files import entry
from support.servers import Netlify, nginx, nginx_test, running_nginx, server_block
from support.tools import program


def deploy(root, pages, entries, *, hosts=("netlify", "nginx", "html"), normalize=False, **more):
    host_files.deploy(root, pages, entries, hosts=hosts, nginx={"normalize": normalize}, **more)
    return root / "nginx-redirects", root / "site"


def test_twins_that_differ_by_a_slash_or_html_never_loop_on_netlify(tmp_path):
    entries = [entry("/manual", "p0"), entry("/flat.html", "p1"), entry("/bare/", "p2")]
    includes, output = deploy(tmp_path, ["/manual/", "/flat/", "/bare"], entries)
    netlify = Netlify(output)
    assert {(rule["from"], rule["force"]) for rule in netlify.rules} == {("/flat.html", False)}
    assert "p1" in (output / "flat.html").read_text()
    with nginx(includes, output) as server:
        assert server.get("/manual") == (301, "/manual/")
        assert server.get("/bare/") == (301, "/bare")
        assert server.get("/flat.html") == (301, "/flat/")
        for host in (server, netlify):
            assert [host.get(url).status for url in ("/manual/", "/flat/", "/bare")] == [200] * 3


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
