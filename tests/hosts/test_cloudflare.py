"""What is particular to Cloudflare, on its own engines."""

import pytest
from support.cloudflare_engine import PagesEngine, WorkersEngine
from support.host_files import deploy, entry

HOSTS = ["cloudflare", "html"]


@pytest.fixture(scope="module", params=[PagesEngine, WorkersEngine], ids=lambda kind: kind.name)
def engine(request):
    with request.param() as running:
        yield running


def with_users_rules(root, text):
    (root / "site").mkdir()
    (root / "site/_redirects").write_text(text)


def test_its_builders_need_no_setting(site, engine):
    variable = {"pages": "CF_PAGES", "workers": "WORKERS_CI"}[engine.name]
    site.configure({"redirects": {"/dead/": "gone"}})
    site.page("a.md", "First Name")
    site.build()
    site.page("a.md", "Second Name", aliases=["/?p=1"])
    site.cli("lock")
    result = site.build(env={variable: "1"})
    assert "Cloudflare has no rule for /?p=1" in result
    with engine.serve(site.root, site.output) as server:
        assert server.get("/first-name/?a=1") == (301, "/second-name/?a=1")
        assert server.get("/") == (200, None)


def test_netlify_beside_it_is_a_settings_error(mkdocs):
    mkdocs.configure({"hosts": ["netlify", "cloudflare"]})
    assert "both netlify and cloudflare" in mkdocs.build(code=1)


def test_a_build_for_it_with_netlify_listed_gets_a_notice(mkdocs):
    mkdocs.configure({"hosts": ["netlify"]})
    mkdocs.page("a.md", "Moved")
    mkdocs.build()
    assert "in place of netlify" in mkdocs.build(env={"CF_PAGES": "1"})


def test_html_is_left_off_as_cloudflare_leaves_it_off(engine, tmp_path):
    entries = [entry("/old.html", "p0"), entry("/flat", "p0"), entry("/flat/", "p0")]
    entries += [entry("/dir.html", "p1"), entry("/dir", "p1"), entry("/Dir/", "p1")]
    deploy(tmp_path, ["/flat.html", "/dir/"], entries, hosts=HOSTS)
    with engine.serve(tmp_path, tmp_path / "site") as server:
        for old in ("/old.html", "/old", "/flat/"):
            assert server.get(old) == (301, "/flat")
        assert server.get("/dir.html") == server.get("/Dir/") == (301, "/dir/")
        assert server.get("/flat") == server.get("/dir/") == (200, None)


def test_a_worker_that_drops_slashes_does_not_loop(tmp_path):
    deploy(tmp_path, ["/dir/"], [entry("/dir", "p0")], hosts=HOSTS)
    with WorkersEngine() as engine:
        served = engine.serve(tmp_path, tmp_path / "site", html_handling="drop-trailing-slash")
        with served as server:
            assert server.get("/dir") == (200, None)


def test_trees_go_before_a_catch_all_and_after_the_users_other_rules(engine, tmp_path):
    theirs = "/old/ /theirs 302\n/x/* /y/:splat\n/v1/special /mine 302\n/* /app 302"
    with_users_rules(tmp_path, theirs)
    rules = {"/v1/*": "/v2/*", "/top/*": "/*", "/plain/": "http://plain.example/"}
    for _ in range(2):
        notices = deploy(tmp_path, ["/v2/a/"], [entry("/old/", "p0")], hosts=HOSTS, rules=rules)
    assert ["no http:// target" in notice for notice in notices] == [True]
    with engine.serve(tmp_path, tmp_path / "site") as server:
        assert server.get("/v1/b.png?q=1") == (301, "/v2/b.png?q=1")
        assert server.get("/v1") == (301, "/v2/")
        assert server.get("/v1/a") == (301, "/v2/a/")
        assert server.get("/top//other.example/") == (301, "/")
        answers = [server.get(path) for path in ("/old/", "/x/1", "/v1/special", "/else")]
        assert answers == [(302, "/theirs"), (302, "/y/1"), (302, "/mine"), (302, "/app")]


def test_a_pages_id_spares_the_page(engine, mkdocs):
    mkdocs.configure({"hosts": HOSTS, "slugs": {"with_id": True}})
    mkdocs.page("a.md", "Some Name", id=7)
    mkdocs.build()
    with engine.serve(mkdocs.root, mkdocs.output) as server:
        assert server.get("/7/anything/") == server.get("/7") == (301, "/7/some-name/")
        assert server.get("/7/some-name/") == (200, None)


@pytest.mark.parametrize(("moved", "told"), [(700, "a second hop"), (1600, "102 old URLs")])
def test_near_the_limits_the_users_rules_come_first(engine, tmp_path, moved, told):
    theirs = [f"/mine/{n} /a/ 302" for n in range(500)] + [f"/w{n}/* /a/ 302" for n in range(99)]
    with_users_rules(tmp_path, "\n".join(theirs))
    entries = [entry(f"/old-{n:04}/", "p0") for n in range(moved)]
    rules = {"/tree/*": "/a/", "/longer/tree/*": "/a/"}
    notices = " ".join(deploy(tmp_path, ["/a/"], entries, hosts=HOSTS, rules=rules))
    assert told in notices
    assert "leave out /tree/*" in notices
    with engine.serve(tmp_path, tmp_path / "site") as server:
        assert server.get("/mine/499") == server.get("/w98/x") == (302, "/a/")
        assert server.get("/old-0699/") == server.get("/longer/tree/x") == (301, "/a/")
        assert server.get(f"/old-{moved - 1:04}/").status == (301 if moved < 1500 else 200)


def test_behind_a_proxy_the_sub_path_is_not_needed(engine, tmp_path):
    deploy(tmp_path, ["/new/"], [entry("/old/", "p0")], hosts=HOSTS, base="/docs")
    with engine.serve(tmp_path, tmp_path / "site") as server:
        assert server.get("/old/") == (301, "/docs/new/")
        assert server.get("/new/") == (200, None)


def test_near_the_limit_a_url_keeps_its_rule_with_and_without_the_sub_path(engine, tmp_path):
    entries = [entry(f"/old-{n:04}/", "p0") for n in range(1100)] + [entry("/?p=1", "p0")]
    notices = " ".join(deploy(tmp_path, ["/a/"], entries, hosts=HOSTS, base="/docs"))
    assert "no rule for /docs/?p=1: it" in notices
    assert "leaves 100 old URLs" in notices
    with engine.serve(tmp_path, tmp_path / "site") as server:
        assert server.get("/old-0999/") == server.get("/docs/old-0999/") == (301, "/docs/a/")


def test_the_pages_of_a_tree_that_has_no_room_get_rules_before_other_spellings(engine, tmp_path):
    with_users_rules(tmp_path, "".join(f"/w{n}/* /v2/a/ 302\n" for n in range(100)))
    entries = [entry(f"/old-{n}/", "p0") for n in range(700)]
    deploy(tmp_path, ["/v2/a/"], entries, hosts=HOSTS, rules={"/v1/*": "/v2/*"})
    with engine.serve(tmp_path, tmp_path / "site") as server:
        assert server.get("/v1/a/") == (301, "/v2/a/")


def test_a_tree_with_an_http_target_is_not_blamed_on_the_limits(tmp_path):
    [notice] = deploy(tmp_path, ["/a/"], hosts=HOSTS, rules={"/v1/*": "http://old.example/*"})
    assert "/v1/*" in notice
    assert "no http:// target" in notice
