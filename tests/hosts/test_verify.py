import threading
import time

import pytest
from support.servers import free_port, mock_site, nginx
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
