import threading
import time
from urllib.parse import unquote

import pytest
from support.servers import free_port, mock_site, nginx, running_nginx, server_block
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


def files_only(site, *, server=None, missing=(404, b"<title>Not found</title>")):
    """A host that reads no rules, as GitHub Pages."""

    def answer(path):
        name, headers = unquote(path.partition("?")[0]), {"Server": server} if server else {}
        file = site.output / name.removeprefix(site.base).lstrip("/")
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
