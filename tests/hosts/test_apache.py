"""`.htaccess`, which is also the user's, and what Apache cannot do."""

import pytest
from msgspec.structs import replace
from support.apache import ApacheEngine
from support.host_files import deploy, entry
from support.sites import URL

from urlhygiene.redirects.model import Redirects, Wildcard

USERS = (
    b"# caf\xe9\r\nRedirect 302 /sub/shop /store\r\nRewriteEngine on\r\nRewriteRule ^mine$ /x [R]"
)
CATCH_ALL = b"\nRewriteCond %{REQUEST_FILENAME} !-f\nRewriteRule ^a/ index.html\n"


@pytest.fixture(scope="module")
def apache():
    with ApacheEngine() as engine:
        yield engine


def test_a_build_keeps_the_users_file_byte_for_byte_and_at_work(site, apache):
    def configure(*hosts):
        copy = {"exclude_docs": "!.htaccess"}
        if site.generator == "pelican":
            copy = {"STATIC_PATHS": [".htaccess"], "IGNORE_FILES": [".#*"]}
        settings = {"hosts": list(hosts), "redirects": {"/beta/": "gone", "/a/": "/last-title/"}}
        site.configure(settings, url=f"{URL}/sub/", **copy)

    file = site.output / ".htaccess"
    site.write(f"{site.content}/.htaccess", USERS + CATCH_ALL)
    site.configure(url=f"{URL}/sub/")
    site.page("b.md", "Some Title")
    site.build()
    configure("apache", "html")
    site.page("b.md", "Last Title")
    site.build_strictly()
    written = file.read_bytes()
    assert written.partition(b"# BEGIN urlhygiene")[0] == USERS + CATCH_ALL
    with apache.serve(site.root, site.output, "/sub") as server:
        for old in ("/some-title", "/some-title/", "/some-title/index.html", "/a/"):
            assert server.get(f"/sub{old}?q=1") == (301, "/sub/last-title/?q=1")
        assert server.get("/sub/last-title/") == (200, None)
        assert server.get("/sub/beta/") == (410, None)
        assert server.get("/sub/shop") == (302, "/store")
        assert server.get("/sub/mine") == (302, "/x")
        assert server.get("/sub/a/b") == (200, None)
    configure("html")
    site.build()
    assert file.read_bytes() == USERS + CATCH_ALL


def test_a_file_that_mkdocs_does_not_copy_is_pointed_out(mkdocs):
    mkdocs.configure({"hosts": ["apache"]})
    mkdocs.write("docs/.htaccess", USERS)
    mkdocs.page("a.md", "Some Title")
    assert "docs/.htaccess is not copied" in mkdocs.build()


def test_a_rebuild_replaces_only_our_block(tmp_path):
    file = tmp_path / "site/.htaccess"
    deploy(tmp_path, ["/a/"], hosts=["apache"])
    assert not file.exists()
    deploy(tmp_path, ["/a/"], [entry("/first/", "p0")], hosts=["apache"])
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n") + USERS)
    deploy(tmp_path, ["/a/"], [entry("/second/", "p0")], hosts=["apache"])
    users, _, ours = file.read_bytes().partition(b"\n# BEGIN urlhygiene")
    assert (b"first" in ours, b"second" in ours, users) == (False, True, USERS)
    deploy(tmp_path, ["/a/"], hosts=["apache"])
    assert file.read_bytes() == USERS + b"\n"


def test_a_url_that_is_too_long_gets_a_notice_and_breaks_nothing(tmp_path, apache):
    long = "/" + "/".join(["," * 33 + "x"] * 29)
    rules = {long: f"https://other.example{long}", f"/{'x' * 256}/": "/a/", "/old/": "/a/"}
    (notice,) = deploy(tmp_path, ["/a/"], hosts=["apache"], rules=rules)
    assert notice.startswith("Apache has no rule for /,,,,,")
    assert "and /xxxxx" in notice
    with apache.serve(tmp_path, tmp_path / "site") as server:
        assert server.get("/old/") == (301, "/a/")


def test_a_table_of_many_short_keys_has_no_line_that_is_too_long(tmp_path, apache):
    symbols = map(chr, range(0x2500, 0x2A00))
    entries = [entry(f"/{symbol}/", "x", gone=True) for symbol in symbols]
    assert deploy(tmp_path, ["/a/"], entries, hosts=["apache"]) == []
    with apache.serve(tmp_path, tmp_path / "site") as server:
        assert [server.get(url).status for url in ("/%E2%94%80/", "/a/")] == [410, 200]


def test_a_rewrite_into_the_sites_folder_does_not_skip_our_rules(tmp_path, apache):
    deploy(tmp_path, ["/a/"], [entry("/old/", "p0")], hosts=["apache"])
    with apache.serve(tmp_path, tmp_path / "site", "/public") as server:
        rule = "RewriteEngine On\nRewriteRule ^(?!public/).* public/$0\n"
        (apache.folder / "www/.htaccess").write_text(rule)
        assert server.get("/old/") == (301, "/a/")
        assert server.get("/a/") == (200, None)


def test_a_former_sub_path_gets_a_notice(tmp_path):
    def amend(redirects):
        return replace(redirects, outside=Redirects([], [Wildcard("/docs/", "/", keep_tail=True)]))

    (notice,) = deploy(tmp_path, ["/a/"], hosts=["apache"], base="/manual", amend=amend)
    assert "no rule for /docs/*: it reads .htaccess only for URLs below /manual/." in notice


@pytest.mark.parametrize("size", [1, 60])
def test_the_rules_of_a_parent_folder_hold(tmp_path, apache, size):
    olds = ["/private/old/", *(f"/old-{n}/" for n in range(size))]
    deploy(
        tmp_path,
        ["/a/", "/private/"],
        [entry(e, "p0") for e in olds],
        hosts=["apache"],
        base="/sub",
    )
    with apache.serve(tmp_path, tmp_path / "site", "/sub") as server:
        (apache.folder / "www/.htaccess").write_text(
            "RewriteEngine On\nRewriteRule ^sub/private/ - [F]\n"
            "ErrorDocument 403 /sub/a/index.html\nRewriteCond %{QUERY_STRING} ^insecure\n"
            "RewriteRule .* https://site.example/$0? [R=302]\n"
        )
        assert server.get("/sub/private/") == server.get("/sub/private/old/") == (403, None)
        for url in ("/sub/a/", "/sub/old-0/"):
            assert server.get(f"{url}?insecure") == (302, f"https://site.example{url}")
        assert server.get("/sub/old-0/") == (301, "/sub/a/")


@pytest.mark.parametrize(
    ("file", "rule", "answer"),
    [
        (".htaccess", "Redirect 302 /shop /store", (302, "/store/old/")),
        (".htaccess", "RedirectMatch 302 old/$ /store", (302, "/store")),
        (".htaccess", "RewriteEngine On\nRewriteRule ^shop/ /store [R]", (302, "/store")),
        (".htaccess", "RewriteEngine On\nRewriteRule ^shop/old/$ index.html", (200, None)),
        (".htaccess", "RewriteEngine On\nRewriteRule !index index.html", (301, "/")),
        (".htaccess", "RedirectMatch 302 old /store", (302, "/store")),
        (".htaccess", "RewriteEngine Off", (301, "/")),
        (".htaccess", '<If "%{HTTP_HOST} =~ /^www/">\nRedirect 301 / /x/\n</If>', (301, "/")),
        (".htaccess", '<If "false">\n</If>\nRedirect 302 /shop /store', (302, "/store/old/")),
        ("shop/.htaccess", "Redirect gone /shop/old/", (410, None)),
        ("shop/.htaccess", "RewriteEngine On\nRewriteRule ^new$ /x [R]", (301, "/")),
    ],
)
def test_the_users_rules_outrank_ours_but_for_a_catch_all(mkdocs, apache, file, rule, answer):
    mkdocs.configure(
        {"hosts": ["apache"], "redirects": {"/shop/old/": "/"}}, exclude_docs="!.htaccess"
    )
    mkdocs.write(f"docs/{file}", f"{rule}\n")
    mkdocs.build()
    with apache.serve(mkdocs.root, mkdocs.output) as server:
        assert server.get("/shop/old/") == answer


@pytest.mark.parametrize(("size", "is_slow"), [(1000, False), (8000, True)])
def test_a_notice_comes_from_the_size_that_slows_each_request(tmp_path, size, is_slow):
    entries = [entry(f"/blog/the-post-with-number-{n}/", "p0") for n in range(size)]
    notices = deploy(tmp_path, ["/blog/the-new-post/"], entries, hosts=["apache"])
    assert ["8,000 redirects add roughly" in notice for notice in notices] == [True] * is_slow


def test_a_byte_order_mark_does_not_end_up_after_our_block(apache, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/.htaccess").write_text("Redirect 302 /shop /store\n", "utf-8-sig")
    deploy(tmp_path, ["/new/"], [entry("/old/", "p0")], hosts=["apache"])
    with apache.serve(tmp_path, tmp_path / "site") as server:
        assert server.get("/old/") == (301, "/new/")
        assert server.get("/shop") == (302, "/store")


def test_the_users_clean_urls_do_not_loop(mkdocs, apache):
    mkdocs.page("guide.md")
    mkdocs.write(
        "docs/.htaccess",
        "RewriteEngine On\nRewriteCond %{THE_REQUEST} \\s(.+)\\.html\nRewriteRule ^ %1 [R=301,L]\n"
        "RewriteCond %{REQUEST_FILENAME}.html -f\nRewriteRule ^(.+)$ $1.html [L]\n",
    )
    for is_flat in (False, True):
        config = {"exclude_docs": "!.htaccess", "use_directory_urls": not is_flat}
        mkdocs.configure({"hosts": ["apache"]}, **config)
        mkdocs.build()
    with apache.serve(mkdocs.root, mkdocs.output) as server:
        assert server.get("/guide/") == (301, "/guide.html")
        assert server.get("/guide") == (200, None)


def test_an_old_url_that_is_live_behind_a_proxy_gets_a_notice(mkdocs):
    mkdocs.configure({"hosts": ["apache"]}, url=f"{URL}/docs/")
    mkdocs.page("a.md", body="One page")
    mkdocs.page("docs/a.md")
    mkdocs.build()
    mkdocs.rename("a.md", "b.md")
    assert "Apache has no rule for /a/" in mkdocs.build()
