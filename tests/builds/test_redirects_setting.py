import pytest
from support.servers import refresh_target
from support.sites import URL


def test_every_kind_of_rule_on_a_site_under_a_sub_path(mkdocs):
    mkdocs.page("plans.md", "Our Price Plans", "## Costs")
    mkdocs.page("v2/guide.md", "The User Guide")
    redirects = {
        "/costs/": "/plans/#costs",
        "/chain/": "/costs/",
        "/source/": "v2\\guide.md",
        "/forum/": "https://forum.example/",
        "/dead/": "gone",
        "/Package.asp?dest=2&resort=123": "plans.md",
        "/?p=123": "/v2/guide/",
        "/v1/*": "/v2/*",
        "/v0/*": "/v1/*",
        "/wiki/*": "https://wiki.example/w/*",
        "/beta/*": "plans.md",
        "/v1/secret/*": "gone",
    }
    mkdocs.configure({"redirects": redirects}, url=f"{URL}/docs/")
    mkdocs.build()
    plans, guide = "/our-price-plans/", "/v2/user-guide/"
    mkdocs.assert_answers(
        {
            "/costs/": f"{plans}#costs",
            "/chain?a=1": f"{plans}?a=1#costs",
            "/source/": guide,
            "/forum/": "https://forum.example/",
            "/dead": 410,
            "/Package.asp?resort=123&dest=2": plans,
            "/Package.asp?dest=2&x=1&resort=123": plans,
            "/Package.asp?dest=22&resort=123": 404,
            "/?p=123": guide,
            "/?p=1234": 200,
            "/": 200,
            "/v1/user-guide/": guide,
            "/v1/guide/": guide,
            "/v0/guide/": guide,
            "/wiki/a%20b/%C3%A9?x=1": "https://wiki.example/w/a%20b/%C3%A9?x=1",
            "/beta/any/thing": plans,
            "/v1/secret/x": 410,
            "/v10/": 404,
        }
    )
    assert refresh_target(mkdocs.output / "v1/guide/index.html") == "../../v2/user-guide/"


def test_a_rule_settles_a_lost_url(mkdocs):
    mkdocs.page("v1/a.md")
    mkdocs.page("v2/a.md")
    mkdocs.page("b.md")
    mkdocs.build()
    mkdocs.source("v1/a.md").unlink()
    mkdocs.source("b.md").unlink()
    mkdocs.configure({"redirects": {"/v1/*": "/v2/*", "/b": 410}})
    mkdocs.build()
    mkdocs.assert_answers({"/v1/a": "/v2/a/", "/b/": 410})


def test_loops_dead_targets_and_hidden_pages_are_errors(mkdocs):
    mkdocs.page("live/page.md")
    mkdocs.page("x.md", aliases=["/live/page/", "/shared/"])
    mkdocs.page("y.md", aliases=["/shared/"])
    redirects = {"/a/": "/b/", "/b/": "/a", "/c/": "/none/", "/d/": "none.md", "/x": "/"}
    trees = {"/live/*": "/", "/e/*": "/f/*", "/f/*": "/e/*", "/g/*": "/none/*"}
    mkdocs.configure({"redirects": redirects | trees})
    result = mkdocs.build(code=1)
    for message in [
        "from /a/ is a loop: /a/ -> /b/ -> /a",
        "from /c/ leads to /none/, which does not exist",
        "from /d/ leads to none.md, which is no page",
        "from /x would hide docs/x.md",
        "from /live/* would hide docs/live/page.md",
        "from /e/* is a loop: /e/* -> /f/* -> /e/*",
        "from /g/* leads to /none/*, where there is nothing",
        "docs/x.md:3: error [redirect] the alias /live/page/ would hide the page docs/live/page.md",
        "the alias /shared/ is also an alias of docs/x.md",
    ]:
        assert message in result


@pytest.mark.parametrize("target", ["javascript:alert(1)", "//evil.example", "/a/../b", "/a\nb"])
def test_a_dangerous_target_stops_the_build(mkdocs, target):
    mkdocs.configure({"redirects": {"/old/": target}})
    assert "urlhygiene: redirects: '/old/': " in mkdocs.build(code=1)
    assert not (mkdocs.root / "urls.lock").exists()


def test_a_missing_anchor_and_a_url_that_was_never_public_are_reported(mkdocs):
    mkdocs.build()
    mkdocs.page("a.md", "Some Title")
    mkdocs.write("docs/_redirects", "/x /a/ 301\n")
    mkdocs.configure({"redirects": {"/y/": "a.md#none"}})
    result = mkdocs.build(code=1)
    assert (
        "docs/_redirects:1: error [redirect] the redirect from /x loops or leads nowhere" in result
    )
    assert "/y/ redirects to /some-title/, which has no anchor #none" in result


def test_a_redirect_to_a_fragment_that_names_no_id_is_not_reported(mkdocs):
    mkdocs.page("a.md", "Some Title")
    fragments = {"/x/": "top", "/y/": "/route", "/z/": "!route", "/t/": ":~:text=Title"}
    mkdocs.configure({"redirects": {old: f"a.md#{name}" for old, name in fragments.items()}})
    assert "[link-anchor]" not in mkdocs.build()


def test_a_tree_spares_the_page_that_has_its_name(pelican):
    flat = {"PAGE_URL": "{slug}", "PAGE_SAVE_AS": "{slug}.html"}
    pelican.configure({"redirects": {"/faq/*": "/faq"}}, **flat)
    pelican.page("pages/faq.md", "FAQ")
    pelican.build()
    assert "/faq/* /faq 301\n" in pelican.read("output/_redirects")  # which a file outranks
    with pelican.hosts() as (nginx, _):
        assert nginx.get("/faq/why").location == "/faq"
        assert nginx.get("/faq").status != 301
