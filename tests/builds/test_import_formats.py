"""`import` of other hosts' files and of a WordPress export, and placing by slug."""

import json

import pytest
from support.sites import URL


@pytest.fixture
def docs(mkdocs):
    mkdocs.page("new.md", "The New Page")
    mkdocs.page("v2/setup.md")
    return mkdocs


TOML = '[[redirects]]\nfrom = "{}"\nto = "{}"\n'
VERCEL = [
    {"source": "/a", "destination": "/new/"},
    {"source": "/v1/:path*", "destination": "/v2/:path*"},
]


@pytest.mark.parametrize(
    "text",
    [
        TOML.format("/a", "/new/") + TOML.format("/v1/*", "/v2/:splat"),
        json.dumps({"redirects": VERCEL}),
        "map $uri $new { ~^/a$ /new/; ~^/v1/(.*) /v2/$1; }",
        "<IfModule mod_alias.c>\nRedirect 301 /a /new/\nRedirect 301 /v1 /v2\n</IfModule>",
    ],
    ids=["Netlify", "Vercel", "nginx", "Apache"],
)
def test_a_url_is_imported_and_a_tree_gets_its_line_for_the_settings(docs, text):
    docs.page("v2/index.md")
    docs.write("old.conf", text)
    listed, _ = docs.cli("import", "old.conf", code=1).stdout.splitlines()
    assert listed.endswith('add "/v1/*": "/v2/*" to the redirects setting.')
    docs.configure({"redirects": {"/v1/*": "/v2/*"}})
    assert "Imported 0 URLs; 2 known already, 0 not placed" in docs.cli("import", "old.conf")
    docs.build()
    docs.assert_answers({"/a": "/new-page/", "/v1/setup/": "/v2/setup/"})


def test_a_tree_that_would_fail_the_build_is_not_offered(docs):
    docs.write("_redirects", "/v2/* /new/\n/v0/* /none/:splat")
    result = docs.cli("import", "_redirects", code=1)
    assert "/v2/* would hide docs/v2/setup.md; keep it on the host" in result
    assert "/none/*, where there is nothing; keep it on the host" in result
    assert "redirects setting" not in result


def test_a_redirect_that_is_meant_for_one_page_is_not_called_a_tree(docs):
    trees = ["301 /blog /", "301 /help/ https://x.example/help/", "gone /beta/"]
    pages = ["301 /2019/post/ /", "301 /a /new/", "301 /b.html /", "gone /c"]
    docs.write(".htaccess", "".join(f"Redirect {rule}\n" for rule in trees + pages))
    *listed, summary = docs.cli("import", ".htaccess", code=1).stdout.splitlines()
    assert [line.split()[1] for line in listed] == ["/blog", "/help/", "/beta/"]
    assert summary.startswith("Imported 7 URLs")


def test_a_folder_with_no_page_of_its_own_is_offered_as_a_tree(docs):
    docs.write(".htaccess", "Redirect 301 /v1/ /v2/")
    assert 'is a tree: add "/v1/*": "/v2/*"' in docs.cli("import", ".htaccess", code=1)


def test_a_rule_with_no_status_is_temporary_on_cloudflare(docs):
    docs.write("wrangler.toml", 'pages_build_output_dir = "site"')
    docs.write("_redirects", "/latest /new/\n/old /new/ 301")
    result = docs.cli("import", "_redirects", code=1)
    assert "/latest is not a plain permanent" in result
    assert "Imported 1 URL" in result


def test_a_source_may_have_a_hash_in_its_name(docs):
    docs.write("old.yml", "plugins:\n- redirects:\n    redirect_maps:\n      c#.md: new.md")
    docs.cli("import", "old.yml")
    assert "/c%23/\t" in docs.lock


def test_a_password_is_not_printed(docs):
    assert "secret" not in docs.cli("import", "http://me:secret@127.0.0.1:9/a.xml", code=2)


def test_a_rule_that_leads_into_the_sub_path_is_for_the_rest_of_the_host(docs):
    docs.configure(url=f"{URL}/docs/")
    docs.write(".htaccess", "Redirect 301 /a /docs/new/")
    assert "/a lies outside" in docs.cli("import", ".htaccess", code=1)


def test_commands_know_the_address_that_pelican_publishes_at(pelican):
    pelican.configure(url="http://localhost:8000")
    pelican.write("publishconf.py", f"{pelican.read('pelicanconf.py')}SITEURL = '{URL}/blog'\n")
    pelican.page("new.md", "New Post")
    pelican.build()
    pelican.write(".htaccess", f"Redirect 301 /blog/a.html {URL}/blog/new-post/")
    pelican.cli("import", ".htaccess")
    pelican.cli("move", "--add", f"{URL}/blog/b.html", "http://localhost:8000/new-post/")
    rows = pelican.cli("history", "--format", "csv").stdout.split()
    assert {"/blog/a.html,/blog/new-post/,301", "/blog/b.html,/blog/new-post/,301"} <= {*rows}


def test_a_servers_file_may_be_for_more_than_the_site(docs):
    docs.configure(url=f"{URL}/docs/")
    rules = ["/docs/a.html /docs", "/docs/b /new/", "/shop /docs/new/"]
    docs.write(".htaccess", "".join(f"Redirect 301 {rule}\n" for rule in rules))
    assert f".htaccess:3: /shop lies outside {URL}/docs/" in docs.cli("import", ".htaccess", code=1)
    docs.build()
    docs.assert_answers({"/a.html": "/", "/b": f"{URL}/new/"})


def export(home, *posts):
    items = (
        f"<item><link>{home}{link}</link><wp:post_id>{number}</wp:post_id>"
        f"<wp:post_name>{slug}</wp:post_name><wp:status>publish</wp:status>"
        "<wp:post_type>post</wp:post_type></item>\n"
        for number, (link, slug) in enumerate(posts, 1)
    )
    return (
        '\n<?xml version="1.0"?><rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>'
        f"<wp:base_blog_url>{home}</wp:base_blog_url>\n{''.join(items)}</channel></rss>"
    )


@pytest.mark.parametrize("base", ["", "/blog"])
def test_a_wordpress_blog_moves_to_pelican(pelican, base):
    pelican.configure(url=URL + base)
    for title in ("The Art of Compost", "Slugs", "Tomatoes", "Notes"):
        pelican.page(f"{len(title)}{title[0]}.md", title)
    posts = [
        ("/2019/05/the-art-of-compost/", "the-art-of-compost"),
        ("/?p=2", "slugs"),
        ("/tomatoes/", "tomatoes"),
        ("/?p=4", "lost"),
        ("/2019/notes/", "notes"),
        ("/2020/notes/", "notes"),
    ]
    pelican.write("export.xml", export(f"https://old.example{base}", *posts))
    result = pelican.cli("import", "export.xml", code=1)
    assert "Placed by slug:\n  /2019/05/the-art-of-compost/ -> /art-compost/" in result
    assert f"export.xml:6: https://old.example{base}/?p=4 has no page" in result
    assert "/2020/notes/ has no page: /notes/ has its slug, but so had another page" in result
    assert "Imported 4 URLs; 1 known already, 5 not placed" in result
    pelican.cli("move", "--add", "/2020/notes/", "/notes/")
    assert "Imported 1 URL; 6 known already" in pelican.cli("import", "export.xml", code=1)
    pelican.build()
    pelican.assert_answers(
        {
            **dict.fromkeys(("/2019/05/the-art-of-compost/", "/?p=1"), "/art-compost/"),
            "/?p=2": "/slugs/",
            "/?p=3": "/tomatoes/",
            "/?p=6": "/notes/",
            "/2019/notes/": 404,
        }
    )


def test_a_url_with_no_target_goes_to_the_one_page_with_its_slug(docs):
    for name in ("linux/install.md", "mac/install.md", "2.md", "old/setup.md"):
        docs.page(name, body=name)
    docs.build()
    docs.source("old/setup.md").unlink()
    docs.cli("forget", "--add", "/forgotten/new/")
    placed = ["/2019/The_New_Page.php", "/x/new/index.html?utm_source=x", "/y/setup/#top"]
    listed = {
        "/install.html": "has no page, and /linux/install/ and /mac/install/ share its slug",
        "/tag/setup/": "has no page, but is like /v2/setup/",
        "/a-new-page-2/": "has no page, but is like /new-page/",
        "/page/2/": "has no page; move",
        "/setup.php?id=7": "has no page: /v2/setup/ has its slug, but the query",
        "/forgotten/new/": "has no page: /new-page/ has its slug, but you had the URL forgotten",
    }
    docs.cli("retire", "/old/setup/")
    rows = [f"{url}," for url in (*placed, *listed, "/z/new/")]
    docs.write("a.csv", "\n".join(["Old,New", *rows, "/z/new/,gone", "/chain/,/x/new/"]))
    result = docs.cli("import", "a.csv", code=1)
    assert [url for url, why in listed.items() if f"{url} {why}" not in result] == []
    assert "Imported 5 URLs; 1 known already, 6 not placed" in result
    docs.build()
    moved = dict.fromkeys(("/2019/The_New_Page.php", "/x/new/", "/chain/"), "/new-page/")
    docs.assert_answers({**moved, "/y/setup/": "/v2/setup/", "/z/new/": 410})


def test_a_lost_url_is_not_given_to_a_namesake(docs):
    docs.page("old/setup.md", body="Quite another matter.")
    docs.build()
    docs.source("old/setup.md").unlink()
    docs.write("list", "/old/setup/")
    assert "the history has the URL for another page" in docs.cli("import", "list", code=1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", "<feed><entry/></feed>", "a.xml: is in an unknown format"),
        ("netlify.toml", '[build]\npublish = "site"', "netlify.toml: holds no URLs"),
    ],
)
def test_an_unknown_file_is_told_from_an_empty_one(docs, name, text, message):
    docs.write(name, text)
    assert message in docs.cli("import", name, code=2)
