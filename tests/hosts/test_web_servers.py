"""All that nginx, Apache and Caddy do alike, each on the real server."""

from urllib.parse import quote

import pytest
from msgspec.structs import replace
from support.apache import ApacheEngine
from support.caddy import CaddyEngine
from support.host_files import deploy, entry
from support.nginx_engine import NginxEngine
from support.servers import request

from urlhygiene.errors import UserError
from urlhygiene.redirects.model import Wildcard

ERROR_PAGE = {
    "nginx": "error_page 410 /gone.html;",
    "apache": "ErrorDocument 410 /gone.html\n",
    "caddy": """
        handle /old/* {
            respond "the user's"
        }
        handle {
            file_server
        }
        handle_errors {
            rewrite * /gone.html
            file_server
        }""",
}
WITHOUT_HTML = [
    (NginxEngine, ""),
    (ApacheEngine, "Options +MultiViews\n"),
    (
        ApacheEngine,
        "RewriteEngine On\nRewriteCond %{REQUEST_FILENAME}.html -f\nRewriteRule .+ $0.html [L]\n",
    ),
    (CaddyEngine, "try_files {path} {path}.html {path}/\nfile_server"),
]


@pytest.fixture(scope="module", params=[NginxEngine, ApacheEngine, CaddyEngine])
def engine(request):
    with request.param() as running:
        yield running


@pytest.fixture
def serve(engine, tmp_path):
    def serving(pages, entries=(), *, base="", extra=None, **more):
        hosts = [engine.host, "html"]
        assert deploy(tmp_path, pages, entries, hosts=hosts, base=base, **more) == []
        return engine.serve(tmp_path, tmp_path / "site", base, *filter(None, [extra]))

    return serving


def assert_answers(server, expected, base=""):
    """A value is a status, or where a 301 leads."""
    answers = {url: server.get(base + url) for url in expected}
    assert answers == {
        url: (to, None) if isinstance(to, int) else (301, base + to if to[0] == "/" else to)
        for url, to in expected.items()
    }


def with_wildcards(*wildcards):
    def amend(redirects):
        both = [*wildcards, *redirects.wildcards]
        return replace(redirects, wildcards=sorted(both, key=lambda each: -len(each.prefix)))

    return amend


def test_a_site_with_no_redirects_is_served(serve):
    with serve(["/a/"]) as server:
        assert_answers(server, {"/a/": 200, "/b/": 404})


def test_a_410_reaches_the_users_error_page(engine, serve):
    rules = {"/?p=1": "gone", "/attic/*": "gone"}
    entries = [entry("/old/", "x", gone=True)]
    with serve(["/gone.html"], entries, rules=rules, extra=ERROR_PAGE[engine.host]) as server:
        for url in ("/old/", "/?p=1", "/attic/box"):
            response, body = request(server.port, url)
            assert (response.status, body) == (410, "p0"), url


@pytest.mark.parametrize("base", ["", "/sub"])
def test_the_query_is_kept_before_a_fragment(serve, base):
    rules = {
        "/old/": "/é/",
        "/part/": "/é/#é",
        "/own/": "/é/?a=b c#x",
        "/far/": "https://other.example/a%20b#x",
        "/attic/*": "/é/#x",
    }
    odd = "q=%26%3F%0D%0A&r={env.HOME}{path}$1%1?"
    with serve(["/é/"], rules=rules, base=base) as server:
        expected = {
            f"/old/?{odd}": f"/%C3%A9/?{odd}",
            f"/part?{odd}": f"/%C3%A9/?{odd}#%C3%A9",
            "/part/": "/%C3%A9/#%C3%A9",
            "/own/?q=1": "/%C3%A9/?a=b%20c#x",
            "/far/?q=1": "https://other.example/a%20b?q=1#x",
            "/attic/a/b?q=1": "/%C3%A9/?q=1#x",
            "/attic": "/%C3%A9/#x",
        }
        assert_answers(server, expected, base)


@pytest.mark.parametrize("base", ["", "/sub"])
def test_an_old_query_matches_in_any_order_and_encoding(serve, base):
    rules = {
        "/?p=1": "/a/",
        "/?p=1&page=2": "/b/#two",
        "/?page_id=2": "/",
        "/P.asp?dest=2&resort=é x": "/a/",
        "/P.asp": "/b/",
        "/{é}.php?a[]=1&a[]=2": "/a/",
        "/list?all": "/b/",
        '/list?q="{$HOME}%26%2B': "/a/",
    }
    with serve(["/", "/a/", "/b/"], rules=rules, base=base) as server:
        expected = {
            "/?p=1": "/a/",
            "/index.html?x=y&p=1": "/a/",
            "/?page=2&x&p=1": "/b/#two",
            "/?page_id=2": "/",
            **dict.fromkeys(["/", "/?p=12", "/?xp=1", "/?page=2", "/?x=p=1", "/a/?p=1"], 200),
            "/P.asp?resort=%c3%a9+x&dest=2": "/a/",
            "/P.asp?dest=2&resort=%C3%A9%20x": "/a/",
            "/P.asp?dest=2": "/b/?dest=2",
            "/%7B%C3%A9%7D.php?a%5B%5D=2&a[]=1": "/a/",
            "/%7B%C3%A9%7D.php?a[]=1": 404,
            "/list?all": "/b/",
            "/list?all=": "/b/",
            "/list?all=1": 404,
            "/list?q=%22{$HOME}%26%2B": "/a/",
            "/list": 404,
        }
        assert_answers(server, expected, base)


@pytest.mark.parametrize("base", ["", "/sub"])
def test_the_deepest_wildcard_wins_and_spares_live_pages(serve, base):
    rules = {
        "/v1/*": "/v2/*",
        "/v1/attic/*": "gone",
        "/v1/attic/kept/*": "/v2/*",
        "/c++ é/*": "https://other.example/c/*",
        "/~me/*": "/v2/*",
    }
    ids = with_wildcards(
        Wildcard("/7/", "/7/now/", spared=("/7/now/", "/7/now/index.html", "/7/{a}.html")),
        Wildcard("/{8}/", "/v2/"),
    )
    with serve(["/v2/", "/7/now/", "/7/{a}.html"], rules=rules, amend=ids, base=base) as server:
        expected = {
            "/v1": "/v2/",
            "/v1/a%20b/%3F%25.png?q=1": "/v2/a%20b/%3F%25.png?q=1",
            "/v10/": 404,
            "/v1/attic/box": 410,
            "/v1/attic/kept/box": "/v2/box",
            "/c++%20%C3%A9/x": "https://other.example/c/x",
            "/c%2B%2b%20%c3%a9/x": "https://other.example/c/x",
            "/%7Eme/x": "/v2/x",
            "/7/before/?q=1": "/7/now/?q=1",
            "/7": "/7/now/",
            "/70/": 404,
            "/%7B8%7D/x": "/v2/",
            **dict.fromkeys(["/7/now/", "/7/now/?q=1", "/7/%7Ba%7D.html"], 200),
        }
        assert_answers(server, expected, base)


def test_a_request_cannot_steer_a_trees_redirect(serve):
    with serve(["/a/"], rules={"/v1/*": "/*"}) as server:
        expected = {
            "/v1//evil.example/": "/evil.example/",
            "/v1/%0D%0AX%3A%20y": "/%0D%0AX%3A%20y",
            "/v1/%7Benv.HOME%7D": "/%7Benv.HOME%7D",
        }
        assert_answers(server, expected)
        assert server.get("/v1/\\evil.example/") in [(404, None), (301, "/%5Cevil.example/")]
        assert server.get("/v1/%2Fevil.example/") in [(404, None), (301, "/%2Fevil.example/")]
        assert server.get("/v1/{env.HOME}").location in (None, "/{env.HOME}", "/%7Benv.HOME%7D")


def test_no_placeholder_in_a_request_is_expanded(serve):
    rules = {"/GET/": "/a/", "/?p=GET": "/a/", "/in/GET/*": "/a/"}
    with serve(["/", "/a/"], rules=rules) as server:
        method = "{http.request.method}"
        assert_answers(server, {f"/{method}/": 404, f"/?p={method}": 200, f"/in/{method}/x": 404})


def test_a_move_of_case_slash_or_html_does_not_loop(engine, serve):
    pages = ["/about/", "/manual/", "/bare", "/flat/", "/short"]
    olds = ["/About/", "/manual", "/bare/", "/flat.html", "/short.html"]
    entries = [entry(old, f"p{number}") for number, old in enumerate(olds)]
    for extra in (extra for kind, extra in WITHOUT_HTML if isinstance(engine, kind)):
        with serve(pages, entries, extra=extra) as server:
            expected = dict(zip(olds, pages, strict=True)) | dict.fromkeys(pages, 200)
            # MultiViews answers that before mod_alias is asked.
            assert_answers(server, expected | ({"/bare/": 404} if "MultiViews" in extra else {}))


def test_an_old_url_that_is_not_utf_8(serve):
    with serve(["/a/"], [entry("/caf%E9/", "p0"), entry("/%2541/", "p0")]) as server:
        assert_answers(
            server, {"/caf%E9/": "/a/", "/caf%e9": "/a/", "/caf%C3%A9/": 404, "/%41/": 404}
        )


def test_every_row_of_a_long_table_is_reached(serve):
    numbers = range(60)
    pages = ["/", "/a/", "/é/", *(f"/id/{n}/now/" for n in numbers)]
    moved = {f"/é{'x' * 200}{n}/" if n % 2 else f"/x.{n}.html": n // 2 % 2 + 1 for n in range(240)}
    moved |= {f"/?p={n}": n % 2 + 1 for n in numbers}
    entries = [entry(old, f"p{number}") for old, number in moved.items()]
    entries += [entry(f"/gone-{n}/", "x", gone=True) for n in numbers]
    rules = {f"/far-{n}/": f"https://other.example/{n}" for n in numbers}
    ids = with_wildcards(*(Wildcard(page[:-4], page, spared=(page,)) for page in pages[3:]))
    with serve(pages, entries, rules=rules, amend=ids, base="/sub") as server:
        expected = {quote(old, "/?="): quote(pages[number]) for old, number in moved.items()}
        for n in numbers[::7]:
            expected |= {
                f"/gone-{n}/index.html": 410,
                f"/far-{n}?q": f"https://other.example/{n}?q",
            }
            expected |= {f"/id/{n}/before/": f"/id/{n}/now/", f"/id/{n}/now/": 200}
        expected |= dict.fromkeys(["/x.", "/x.0.htmlx", "/gone-", "/id/60/"], 404)
        expected |= dict.fromkeys(["/?p=60", "/?p=", "/?p=1x;1x=/evil"], 200)
        expected |= {"/far-1x;far-1x=evil": 404, "/x.0.html;x.0.html=evil": 404}
        assert_answers(server, expected, "/sub")


@pytest.mark.parametrize(("host", "file"), [("nginx", "maps.conf"), ("caddy", "redirects.caddy")])
def test_a_file_of_the_users_is_never_replaced(tmp_path, host, file):
    path = tmp_path / f"{host}-redirects" / file
    path.parent.mkdir()
    path.write_text("# Mine\n")
    with pytest.raises(UserError, match=f"not ours to replace.* {host}.dir"):
        deploy(tmp_path, ["/a/"], hosts=[host])
    assert path.read_text() == "# Mine\n"
