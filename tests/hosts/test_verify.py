import threading
import time
from urllib.parse import unquote

import pytest
from support.cloudflare_engine import PagesEngine
from support.servers import Netlify, free_port, mock_site, nginx, running_nginx, server_block
from support.sites import URL


@pytest.fixture
def built(mkdocs):
    mkdocs.configure(
        {"redirects": {"/dead/": "gone", "/f/": "https://forum.example/"}}, url=f"{URL}/d/"
    )
    mkdocs.page("old.md", "Nouvelle Idée Мир", aliases=["/?p=1"])
    mkdocs.build()
    return mkdocs


def test_a_right_deployment_passes(built):
    with built.hosts() as (server, _):
        assert "for 6 URLs: none wrong" in built.cli("verify", server.url)


def test_a_refresh_page_is_told_from_a_real_301(built):
    for name in ("maps.conf", "server.conf"):
        built.write(f"empty/{name}", "")
    with nginx(built.root / "empty", built.output, "/d") as server:
        result = built.cli("verify", f"{server.url}/d/", code=1)
    assert "/old/ is a refresh page, not a real 301" in result
    assert "/dead/ answered 404, not 410" in result


def test_wrong_hops_are_reported_and_429_is_respected(built):
    seen, lock = {"now": 0, "most": 0, "home": []}, threading.Lock()

    def answer(path):
        with lock:
            seen["now"] += 1
            seen["most"] = max(seen["most"], seen["now"])
        time.sleep(0.05)
        with lock:
            seen["now"] -= 1
        if path == "/d/":
            seen["home"].append(time.monotonic())
            return (200, {}, b"") if seen["home"][1:] else (429, {"Retry-After": "1"}, b"")
        return (302 if "?" in path else 301), {"Location": "/d/elsewhere/"}, b""

    with mock_site(answer) as address:
        result = built.cli("verify", address, "--concurrency", "2", code=1)
    assert "/old/ answered 301 to /d/elsewhere/, not 301 to /nouvelle-idee-мир/" in result
    assert "/nouvelle-idee-мир/ answered 301 to /d/elsewhere/, not 200" in result
    assert "/?p=1 answered 302" in result
    assert "5 wrong" in result
    assert seen["most"] <= 2
    assert seen["home"][1] - seen["home"][0] >= 1


def test_the_home_page_may_be_the_error_page_and_a_query_must_be_right(mkdocs):
    mkdocs.configure({"redirects": {"/talk/": "https://video.example/watch?v=new"}})
    mkdocs.build()

    def answer(path):
        if path == "/talk/":
            return 301, {"Location": "https://video.example/watch?v=old"}, b""
        return (200 if path == "/" else 404), {}, b"<title>Home</title>"

    with mock_site(answer) as address:
        result = mkdocs.cli("verify", address, code=1)
    assert "/talk/ answered 301 to https://video.example/watch?v=old" in result
    assert "1 wrong" in result


def test_a_location_that_is_no_url_is_reported(built):
    with mock_site(lambda _: (301, {"Location": "https://[your-domain]/x/"}, b"")) as address:
        assert "/old/ answered 301 to https://[your-domain]/x/" in built.cli(
            "verify", address, code=1
        )


def test_a_slow_answer_and_a_dead_host_are_reported(built):
    def answer(path):
        time.sleep(3 if path == "/d/old/" else 0)
        return 200, {}, b""

    with mock_site(answer) as address:
        result = built.cli("verify", address, "--timeout", "1", "--retries", "0", code=1)
    assert "/old/ gave no answer: timed out" in result
    dead = f"http://127.0.0.1:{free_port()}"
    assert "that the site is up" in built.cli("verify", dead, "--retries", "0", code=2)


def test_a_retry_after_in_the_year_99999_is_reported_as_its_status(built):
    with mock_site(lambda _: (429, {"Retry-After": "Fri, 31 Dec 99999 23:59:59 GMT"}, b"")) as site:
        assert "/dead/ answered 429, not 410" in built.cli("verify", site, "--retries", "1", code=1)


def files_only(site, *, server=None, missing=(404, b"<title>Not found</title>"), rules=None):
    """A host that reads no rules, as GitHub Pages, unless an engine is to answer by them first."""

    def answer(path):
        name, headers = unquote(path.partition("?")[0]), {"Server": server} if server else {}
        if rules and (found := rules.get(path)).location:
            return found.status, {**headers, "Location": found.location}, b""
        file = site.output / name.removeprefix(site.base).lstrip("/")
        file = file if file.exists() else file.with_name(f"{file.name}.html")
        if file.is_dir() and not name.endswith("/"):
            return 301, {**headers, "Location": f"{path}/"}, b""
        file = file / "index.html" if file.is_dir() else file
        status, body = (200, file.read_bytes()) if file.is_file() else missing
        return status, headers, body

    return mock_site(answer)


@pytest.mark.parametrize(("hosts", "server"), [(["html"], None), (None, "GitHub.com")])
def test_a_right_deploy_of_refresh_pages_passes(mkdocs, hosts, server):
    rules = {"/dead/": "gone", "/f": "https://forum.example/", "/part/": "/new-name/#top"}
    mkdocs.configure({"hosts": hosts, "redirects": rules}, url=f"{URL}/d/")
    mkdocs.page("old.md", "New Name", aliases=["/?p=1"])
    mkdocs.build()
    with files_only(mkdocs, server=server) as address:
        assert "cannot redirect them: /?p=1" in mkdocs.cli("verify", address)
        page = mkdocs.output / "old/index.html"
        page.write_text(page.read_text().replace("new-name", "other"))
        assert "/old/ is a refresh page that leads to" in mkdocs.cli("verify", address, code=1)


def test_a_not_found_page_with_status_200_is_reported(mkdocs):
    mkdocs.configure({"hosts": ["html"]})
    mkdocs.page("name.md")
    mkdocs.build()
    with files_only(mkdocs, missing=(200, mkdocs.html("/404.html").encode())) as address:
        mkdocs.cli("verify", address)
        (mkdocs.output / "name/index.html").unlink()
        result = mkdocs.cli("verify", address, code=1)
    assert "/name/ answered 200 with the site's not-found page" in result


@pytest.mark.parametrize(("host", "code"), [("netlify", 0), ("nginx", 1)])
def test_lower_casing_is_netlifys_way_and_a_raw_location_is_read(mkdocs, host, code):
    mkdocs.configure({"hosts": [host], "fail_on": "never"})
    mkdocs.page("DataModel.md")
    mkdocs.page("old.md", "Мир")
    mkdocs.build()
    moves = {"/DataModel/": "/datamodel/", "/old/": "/мир/".encode().decode("latin-1")}
    with mock_site(
        lambda p: (301, {"Location": moves[p]}, b"") if p in moves else (200, {}, b"")
    ) as at:
        assert "/old/" not in mkdocs.cli("verify", at, code=code)


def test_one_connection_serves_every_url(mkdocs):
    for number in range(5):
        mkdocs.page(f"{number}.md", f"Page {number}", body="word " * 30_000)
    mkdocs.build()
    log = mkdocs.root / "connections.log"
    extra = f"access_log {log} number;"
    port = free_port()
    block = server_block(port, mkdocs.root / "nginx-redirects", mkdocs.output, extra)
    with running_nginx(f"log_format number $connection; {block}", port) as server:
        mkdocs.cli("verify", server.url, "--concurrency", "1")
    assert len(set(log.read_text().split())) == 1


def test_a_tree_with_no_known_page_is_tried(mkdocs):
    mkdocs.configure({"redirects": {"/v1/*": "https://old.example/*", "/trash/*": "gone"}})
    mkdocs.build()
    with mkdocs.hosts() as (server, _):
        mkdocs.cli("verify", server.url)
    with files_only(mkdocs) as address:
        result = mkdocs.cli("verify", address, code=1)
    assert "/v1/any-page/ answered 404, not 301 to https://old.example/any-page/" in result
    assert "/trash/any-page/ answered 404, not 410" in result
    with files_only(mkdocs, server="GitHub.com") as address:
        assert "redirect them: /trash/* and /v1/*" in mkdocs.cli("verify", address)


def test_a_query_that_netlify_cannot_match_is_not_asked_for(mkdocs):
    mkdocs.configure({"redirects": {"/q.php?id=": "/", "/q.php?id=4": "/"}})
    mkdocs.build()
    with files_only(mkdocs, rules=Netlify(mkdocs.output)) as address:
        assert "redirect them: /q.php?id=." in mkdocs.cli("verify", address)


def test_a_url_that_is_too_long_for_apache_is_not_asked_for(mkdocs):
    mkdocs.configure({"hosts": ["apache"], "redirects": {f"/{'x' * 300}/": "/"}})
    mkdocs.build()
    with files_only(mkdocs) as address:
        assert "cannot redirect them" in mkdocs.cli("verify", address)


@pytest.fixture(scope="module")
def cloudflare():
    with PagesEngine() as engine:

        def verify(site, code=0):
            served = engine.serve(site.root, site.output)
            with served, files_only(site, server="cloudflare", rules=engine) as address:
                return site.cli("verify", address, "--concurrency", "1", code=code)

        yield verify


def test_on_cloudflare_an_old_rule_file_is_reported(mkdocs, cloudflare):
    mkdocs.configure({"hosts": ["cloudflare", "html"]})
    mkdocs.page("a.md", "First Name")
    mkdocs.build()
    old = mkdocs.html("/_redirects")
    mkdocs.page("a.md", "First Name", aliases=["/alias/"])
    mkdocs.build()
    (mkdocs.output / "_redirects").write_text(old)
    assert "/alias/ is a refresh page, not a real 301" in cloudflare(mkdocs, code=1)


def test_on_cloudflare_refresh_pages_pass_for_what_it_has_no_rule(mkdocs, cloudflare):
    rules = {"/plain/": "http://plain.example/", "/v1/*": "http://plain.example/*"}
    mkdocs.configure({"hosts": ["cloudflare", "html"], "redirects": rules})
    mkdocs.write("docs/_redirects", "".join(f"/m{n} https://m.example/\n" for n in range(2000)))
    mkdocs.page("a.md", "First Name")
    assert "with no 301" in mkdocs.build()
    assert "redirect them: /v1/*" in cloudflare(mkdocs)


def test_refresh_pages_alone_pass_where_cloudflare_drops_html(mkdocs, cloudflare):
    mkdocs.configure({"hosts": ["html"]}, use_directory_urls=False)
    mkdocs.page("a.md", "First Name")
    mkdocs.build()
    (mkdocs.output / "_redirects").touch()
    assert "none wrong" in cloudflare(mkdocs)
