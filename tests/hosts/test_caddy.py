"""The file that Caddy imports, from real builds and beside the user's own directives."""

import re

import pytest
from support.caddy import CaddyEngine
from support.engine import USERS_NEW, USERS_OLD
from support.host_files import deploy, entry
from support.sites import URL
from support.tools import REPOSITORY


@pytest.fixture(scope="module")
def caddy():
    with CaddyEngine() as engine:
        yield engine


def test_a_build_redirects_old_titles_and_a_former_sub_path(site, caddy):
    settings = {"hosts": ["caddy"], "caddy": {"dir": "rules"}, "redirects": {"/beta/": "gone"}}
    site.configure(settings, url=f"{URL}/docs/")
    site.page("a.md", "Some Title")
    site.build()
    site.configure(settings, url=f"{URL}/manual/")
    site.page("a.md", "Last Title")
    site.cli("move", "--site")
    site.build_strictly()
    (site.root / "rules").rename(site.root / "caddy-redirects")
    with caddy.serve(site.root, site.output, "/manual") as server:
        for old in ("/docs/some-title", "/manual/some-title/", "/docs/last-title/index.html"):
            assert server.get(f"{old}?q=1") == (301, "/manual/last-title/?q=1")
        assert server.get("/docs/sitemap.xml") == (301, "/manual/sitemap.xml")
        assert server.get("/manual/last-title/") == (200, None)
        assert server.get("/docs/beta/") == server.get("/manual/beta/") == (410, None)
        assert server.get(f"/manual{USERS_OLD}") == (302, USERS_NEW)


def test_one_site_block_imports_several_sites_beside_handle_path(tmp_path, caddy):
    lines = []
    for name, entries in {"a": ["/old/"], "b": ["/old/"], "c": [], "d": []}.items():
        root = tmp_path / name
        deploy(
            root, ["/new/"], [entry(old, "p0") for old in entries], hosts=["caddy"], base=f"/{name}"
        )
        lines.insert(0, f"import {root}/caddy-redirects/redirects.caddy")
        lines.append(f"handle_path /{name}/* {{\nroot * {root}/site\nfile_server\n}}")
    server = caddy.load("\n".join(lines))
    assert [server.get(f"/{name}/old/") for name in "abc"] == [
        (301, "/a/new/"),
        (301, "/b/new/"),
        (404, None),
    ]
    assert {server.get(f"/{name}/new/") for name in "abcd"} == {(200, None)}


def test_the_manuals_example(tmp_path, caddy):
    deploy(tmp_path, ["/new/"], [entry("/old/", "p0")], hosts=["caddy"])
    manual = (REPOSITORY / "docs/servers.md").read_text()
    block = re.search(r"```caddyfile\n.*?\n(.*?)\}\n```", manual, re.DOTALL)[1]
    server = caddy.load(block.replace("/public", "/site").replace("/srv/site", str(tmp_path)))
    assert [server.get("/old/"), server.get("/new/")] == [(301, "/new/"), (200, None)]
