"""The redirect files of other hosts, and WordPress's export, each read into rows."""

import json

import pytest

from urlhygiene.errors import UserError
from urlhygiene.importing.lists import read_text
from urlhygiene.importing.rows import Fault
from urlhygiene.support.text import lines_of


def rows(text, name="renamed.txt"):
    return read_text(text, name).rows


def assert_read(text, expected):
    """`expected` is the one row as `old -> new`, or words of its fault."""
    (row,) = rows(text)
    if " -> " in expected:
        assert (row.fault, f"{row.old} -> {row.new}") == ("", expected)
    else:
        assert expected in row.fault


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ('from = "/a"; to = "/b"', "/a -> /b"),
        ('from = "/a"; to = "/b"; status = "308"; force = true', "/a -> /b"),
        ('origin = "/a"; destination = "/b"', "/a -> /b"),
        ('from = "/a"; to = "/404.html"; status = 410', "/a -> gone"),
        ('from = "/a"; to = "/b"; query = {id = 7, q = "x&y"}', "/a?id=7&q=x%26y -> /b"),
        ('from = "/a/*"; to = "/b/:splat"', "/a/* -> /b/*"),
        ('from = "/a/*"; to = "/b/"', "/a/* -> /b/"),
        ('from = "/a/*"; to = "/b/:splat.html"', Fault.PATTERN),
        ('from = "/a/*"; to = "/b?q=:splat"', Fault.PATTERN),
        ('from = "/:year/*"; to = "/b/:splat"', Fault.PATTERN),
        ('from = "/a"; to = "/b"; query = {id = ":id"}', Fault.PATTERN),
        ('from = "/a"; to = "/b"; status = 302', Fault.NOT_PERMANENT),
        ('from = "/*"; to = "/index.html"; status = 200', Fault.NOT_PERMANENT),
        ('from = "/a"; to = "https://x.example/"; signed = "KEY"', Fault.NOT_PERMANENT),
        ('from = "/a"; to = "/b"; [redirects.conditions]; Language = ["de"]', Fault.CONDITIONAL),
        ('from = "/a"', "has no target"),
        ('from = 1; to = "/b"', "has no old URL"),
        ('from = "/a"; to = "/b"; status = ""', "no HTTP status"),
        ('from = "/a"; to = "/b"; query = "id"', "a query that cannot be read"),
    ],
)
def test_netlify_toml(fields, expected):
    assert_read("[[redirects]]\n" + fields.replace("; ", "\n"), expected)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "/a -> /b"),
        ({"statusCode": 301}, "/a -> /b"),
        ({"source": "/a(/)?", "permanent": True}, "/a -> /b"),
        ({"source": r"/go_\(game\)"}, "/go_(game) -> /b"),
        ({"has": [{"type": "query", "key": "p", "value": "7"}]}, "/a?p=7 -> /b"),
        ({"source": "/a/:path*", "destination": "/b/:path*"}, "/a/* -> /b/*"),
        ({"source": "/a/:rest(.*)", "destination": "/b/:rest"}, "/a/* -> /b/*"),
        ({"source": "/a/(.*)", "destination": "/b/$1"}, "/a/* -> /b/*"),
        ({"source": "/a/:path*"}, "/a/* -> /b"),
        ({"source": "/a/:slug", "destination": "/b/:slug"}, Fault.PATTERN),
        ({"source": "/a/:path*", "destination": "/:path*/b"}, Fault.PATTERN),
        ({"source": "/a-:id"}, Fault.PATTERN),
        ({"source": "/(a)"}, Fault.PATTERN),
        ({"permanent": False}, Fault.NOT_PERMANENT),
        ({"statusCode": 307}, Fault.NOT_PERMANENT),
        ({"statusCode": "301"}, "/a -> /b"),
        ({"statusCode": None}, "a status that cannot be read"),
        ({"has": [{"type": "host", "value": "x.example"}]}, Fault.CONDITIONAL),
        ({"has": [{"type": "query", "key": "p", "value": "(?<p>.*)"}]}, Fault.CONDITIONAL),
        ({"missing": [{"type": "cookie", "key": "seen"}]}, Fault.CONDITIONAL),
        ({"destination": None}, "has no target"),
        ({"source": ["/a"]}, "has no old URL"),
    ],
)
def test_vercel_json(fields, expected):
    rule = {"source": "/a", "destination": "/b", **fields}
    config = {"rewrites": [{"source": "/x", "destination": "/y"}], "redirects": [rule]}
    assert_read(json.dumps(config), expected)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("/a /b;", "/a -> /b"),
        ("'/a b;c' \"/b#c\"; # /d /e;", "/a b;c -> /b#c"),
        ("/a\n   /b#c;", "/a -> /b#c"),
        ("/a?id=1 $scheme://$host/b$is_args$args;", "/a?id=1 -> /b"),
        ("/a 410;", "/a -> gone"),
        (r"~^/a\.html$ /b;", "/a.html -> /b"),
        ("~*^/a/?$ /b;", "/a/ -> /b"),
        ("~^/a/(.*)$ /b/$1;", "/a/* -> /b/*"),
        ("~^/a/(?<rest>.*) /b/$rest;", "/a/* -> /b/*"),
        ("~^/a /b;", Fault.PATTERN),
        ("~/a$ /b;", Fault.PATTERN),
        ("~^/as?$ /b;", Fault.PATTERN),
        (r'"~^/\d{4}/a$" /b;', Fault.PATTERN),
        ("/a /$language/b;", Fault.PATTERN),
        ("default /b;", Fault.PATTERN),
        ("/a 1;", "has no URL as its value"),
    ],
)
@pytest.mark.parametrize("frame", ['default "";\n/x "";\n{}', "map $uri $new {{ volatile; {}\n}}"])
def test_nginx_map(frame, entry, expected):
    assert_read(frame.format(entry), expected)


@pytest.mark.parametrize(
    ("source", "use", "expected"),
    [
        ("$request_uri", "if ($new) { return 301 $new; }", "/a -> /b"),
        ("$uri", "rewrite ^ https://x.example$new? permanent;", "/a -> https://x.example/b"),
        ("$uri", "if ($new) { return 302 $new; }", Fault.NOT_PERMANENT),
        ("$uri", "try_files $new =404;", Fault.NOT_PERMANENT),
        ("$http_referer", "return 301 $new;", Fault.CONDITIONAL),
    ],
)
def test_a_map_means_what_its_file_does_with_it(source, use, expected):
    other = "map $http_upgrade $connection { default upgrade; '' close; }"
    assert_read(f"{other}\nmap {source} $new {{ /a /b; }}\nserver {{ {use} }}", expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Redirect 301 /a /b", "/a -> /b"),
        ("\tREDIRECT Permanent\t'/a b' \"https://x.example/#c\"", "/a b -> https://x.example/#c"),
        ("redirectpermanent /a /b # moved", "/a -> /b"),
        ("Redirect 308 \\\n  /a \\\n  /b", "/a -> /b"),
        ("<IfModule mod_alias.c>\nRedirect gone /a\n</IfModule>", "/a -> gone"),
        ("<Files x>\n</Files>\n# Redirect 301 /c /d\nRedirect 410 /a", "/a -> gone"),
        ("Redirect /a /b", "has no status, so Apache answers 302"),
        ("RedirectTemp /a /b", Fault.NOT_PERMANENT),
        ("Redirect seeother /a /b", Fault.NOT_PERMANENT),
        ("Redirect 404 /a", Fault.NOT_PERMANENT),
        ("<If \"%{HTTP_HOST} == 'x'\">\nRedirect 301 /a /b\n</If>", Fault.CONDITIONAL),
        ("Redirect 301 /a/* /b", Fault.PATTERN),
        ("Redirect 301 /a", "is not a rule"),
        ("Redirect 301 /a b /c", "is not a rule"),
        ("RedirectMatch 301 ^/a$ /b", "is a RedirectMatch"),
        ("RewriteRule . /index.php [L]\nRewriteRule ^a$ /b [NC,R=301]", "is a RewriteRule"),
        (
            "# BEGIN urlhygiene\nRewriteRule ^c - [G]\n# END urlhygiene\nRedirect 301 /a /b",
            "/a -> /b",
        ),
    ],
)
def test_htaccess(text, expected):
    assert_read(text, expected)


def item(link, number=7, kind="post", status="publish", more=""):
    fields = {"post_id": number, "post_type": kind, "status": f"<![CDATA[{status}]]>"}
    tags = "".join(f"<wp:{tag}>{value}</wp:{tag}>" for tag, value in fields.items())
    return f"<item><link>https://x.example{link}</link>{more}{tags}</item>"


def export(*items):
    head = '<?xml version="1.0"?>\n<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>'
    return "\n".join([head, *items, "</channel></rss>"])


def old_slug(slug):
    pair = f"<wp:meta_key>_wp_old_slug</wp:meta_key><wp:meta_value>{slug}</wp:meta_value>"
    return f"<wp:postmeta>{pair}</wp:postmeta>"


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([item("/a/")], ["/a/", "/?p=7"]),
        ([item("//a/", kind="page")], ["/a/", "/?page_id=7"]),
        ([item("/?p=7")], ["/?p=7"]),
        ([item("/work/a/", kind="portfolio")], ["/work/a/", "/?p=7"]),
        ([item("/2020/a/", more=old_slug("was"))], ["/2020/a/", "/?p=7", "/2020/was/"]),
        ([item("/a/", more=old_slug("b")), item("/b/", 8)], ["/a/", "/?p=7", "/b/", "/?p=8"]),
        ([item("/a/", more="<title>\x08 A &nbsp; & B</title>")], ["/a/", "/?p=7"]),
        ([item("/a/", more="<c:d><![CDATA[</item><item>]]></c:d>")], ["/a/", "/?p=7"]),
        ([item("/a/", status=each) for each in ("draft", "private", "future", "trash")], []),
        ([item("/a/", kind=each) for each in ("attachment", "nav_menu_item", "wp_block")], []),
        ([item("/?post_type=form&amp;p=7", kind="form")], []),
    ],
)
def test_wordpress(items, expected):
    found = [row.fault or row.old.removeprefix("https://x.example") for row in rows(export(*items))]
    assert found == expected


def test_an_export_that_is_cut_off_says_so():
    text = export(item("/a/"), item("/b/", 8))
    for cut in (text[:-40], text.removesuffix("</channel></rss>")):
        first, *_, last = rows(cut)
        assert (first.fault, last.line) == ("", 4)
        assert "cut off" in last.fault


def test_an_exports_entities_are_never_expanded():
    doctype = '<!DOCTYPE rss [<!ENTITY e "expanded">]>'
    assert rows(doctype + export(item("/a&e;/")))[0].old == "https://x.example/a&e;/"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('[[redirects]]\nto = "/"\n# [[redirects]]\n[[redirects]]\nfrom = "/é"\nto = "/"', [1, 4]),
        ('redirects = [\n{from = "/a"},\n{from = "/é", to = "/"}]', [2, 3]),
        ('{"redirects": [\n{"has": [{}]},\n{"source": "/é", "destination": "/"}]}', [2, 3]),
        ('map $uri $new {\n"/a /b;\n/é /;}', [2, 3]),
        ("map $uri $new {\n/a\n/c /d /e; /é /;}", [2, 3, 3]),
        ("Redirect 301 \\\n/a\nRedirect 301 /é /", [1, 3]),
        ("\n\n" + export("<item><link>", item("/&#xD800;"), item("/é", number="")), [5, 6, 7]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_bad_row_has_its_line_and_spoils_no_other(text, lines, encoding):
    *bad, good = found = rows(lines_of(text.replace("\n", "\r\n").encode(encoding)))
    assert [row.line for row in found] == lines
    assert all(row.fault for row in bad)
    assert (good.old[-2:], good.fault) == ("/é", "")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("netlify.toml", "[[redirects]]\nfrom = /a", r"is not valid TOML: .*line 2"),
        ("netlify.toml", '[redirects]\nfrom = "/a"', r"Start each with \[\[redirects"),
        ("vercel.json", '{\n"redirects": [,]}', r"is not valid JSON: .*line 2"),
        ("vercel.json", '{"redirects": {}}', "has no one list of redirects"),
        ("maps.conf", "# Written by urlhygiene. Include\nmap", "that site's urls.lock"),
        *(
            (name, text, "is in an unknown format. It should be .* a WordPress export")
            for name, text in [
                ("app.json", '{"redirects": [{"from": "/a"}]}'),
                ("Caddyfile", "x.example {\n\tredir /a /b 301\n}"),
                ("web.config", '<?xml version="1.0"?>\n<configuration/>'),
                ("feed.xml", '<rss version="2.0"><channel/></rss>'),
                ("page.html", '<!doctype html>\n<a href="/a">\n/a\n</a>'),
                ("list.csv", "PK\x03\x04\n/a"),
                ("compose.yml", "services: {}"),
                ("notes.md", "One.\nTwo.\nThree.\nFor example:\n/a /b"),
            ]
        ),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, text, message):
    with pytest.raises(UserError, match=f"^{name}: .*{message}"):
        rows(text, name)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"rewrite ^/a\.html$ /b/ permanent;", "/a.html -> /b/"),
        ("rewrite ^/a/?$ $scheme://$host/b/? permanent;", "/a/ -> /b/"),
        ("rewrite ^/a/(.*)$ /b/$1 permanent;", "/a/* -> /b/*"),
        ("rewrite ^/a /b/ permanent;", Fault.PATTERN),
        ("rewrite ^/a$ /b/ redirect;", Fault.NOT_PERMANENT),
        ("rewrite ^/a$ /b/ last;", Fault.NOT_PERMANENT),
    ],
)
def test_a_file_of_nginx_rewrites(line, expected):
    assert_read(line, expected)


def test_of_firebases_targets_the_one_with_redirects_is_read():
    rule = {"source": "/a", "destination": "/b", "type": 301}
    assert_read(json.dumps({"hosting": [{"target": "test"}, {"redirects": [rule]}]}), "/a -> /b")
