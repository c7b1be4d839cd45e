"""`suggest`, and the way from its list back into the lock."""

import csv
import gzip
import io
import json
import re
import sys

import pytest
from support.built_sites import Html
from support.sites import URL, prose, run

HEADER = ["old", "new", "confidence", "hits", "second", "third"]
HITS = {"/guide/instal/": 3, "/Setup.html": 12, "/café": 1}
NOISE = ["/wp-login.php", "/.env", "/admin/config.php", "/favicon.ico", "/../../etc/passwd"]


def rows(result):
    head, *found = csv.reader(io.StringIO(result.stdout))
    assert head == HEADER
    return [dict(zip(head, each, strict=True)) for each in found]


def combined(url, status=404, method="GET"):
    url = "".join(c if c.isascii() else "".join(f"\\x{b:02X}" for b in c.encode()) for c in url)
    return (
        f'192.0.2.1 - - [01/Jan/2025:00:00:00 +0000] "{method} {url} HTTP/1.1" {status} 9 "-" "x"'
    )


def caddy(url, status=404, method="GET"):
    return json.dumps({"request": {"method": method, "uri": url}, "size": 404, "status": status})


def nginx_json(url, status=404, method="GET"):
    return json.dumps(
        {
            "uri": "/404.html",
            "request": f"{method} {url} HTTP/1.1",
            "status": status,
            "method": method,
        }
    )


def log(line):
    lines = [line(f"{url}?n={n}") for url, hits in HITS.items() for n in range(hits)]
    lines += [*map(line, NOISE), line("/guide/install/"), line("/old/"), line("/fine/", 200)]
    return "\n".join([*lines, line("/posted/", method="POST"), "a damaged line"]).encode()


def table(head, form="{},{}", start=""):
    return (start + "\n".join([head, *(form.format(*each) for each in HITS.items())])).encode()


SOURCES = {
    "access.log": log(combined),
    "access.log.2.gz": gzip.compress(log(combined)),
    "caddy.log": log(caddy),
    "nginx.log": log(nginx_json),
    "ga4.csv": table("Page path and screen class,Views,Users", "{},{},1", "# ----\n# Pages\n\n"),
    "plausible.csv": table("name,visitors"),
    "matomo.tsv": table("Label\tPageviews", URL + "{}\t{}").decode().encode("utf-16"),
}


@pytest.fixture
def docs(mkdocs):
    mkdocs.configure({"redirects": {"/old/": "/"}})
    mkdocs.page("guide/install.md", body=f"# Install\n\n{prose('i')}")
    mkdocs.page("guide/setup.md", body=f"# Setup\n\n{prose('s')}")
    mkdocs.page("cafe.md", body="# Café", noindex=True)
    mkdocs.publish()
    return mkdocs


@pytest.mark.parametrize("name", SOURCES)
def test_a_report_gives_rows_by_hits_and_changes_nothing(docs, name):
    docs.write(name, SOURCES[name])
    before = docs.snapshot()
    result = docs.cli("suggest", name)
    assert [(each["old"], each["new"], each["hits"]) for each in rows(result)] == [
        ("/Setup.html", "/guide/setup/", "12"),
        ("/guide/instal/", "/guide/install/", "3"),
        ("/café", "", "1"),  # its page is not listed
    ]
    assert docs.snapshot() == before
    if "log" in name:
        assert "Left out 2 that work or redirect and 5 that look like the noise" in result


def test_counts_as_dashboards_spell_them(docs):
    docs.write("a.csv", 'Page,Views\n/instal,1.2K\n/setup,"1,100"\n/cafes,2M\n')
    assert [each["hits"] for each in rows(docs.cli("suggest", "a.csv"))] == [
        "2000000",
        "1200",
        "1100",
    ]


def test_search_consoles_export_and_a_list_that_import_reads(docs):
    docs.write("Table.csv", f"URL,Last crawled\n{URL}/instal,2025-01-02\n{URL}/,2025-01-02\n")
    docs.write("_redirects", "/instal /gone-too/ 301\n")
    for name in ("Table.csv", "_redirects"):
        (row,) = rows(docs.cli("suggest", name))
        assert (row["old"], row["new"], row["hits"]) == ("/instal", "/guide/install/", "")
    assert "cannot be read" in docs.cli("suggest", "none.log", code=2)
    docs.write("cut.gz", SOURCES["access.log.2.gz"][:60])
    assert "that it is whole" in docs.cli("suggest", "cut.gz", code=2)


def test_a_strangers_url_stays_text_and_comes_back_whole(docs):
    odd = ["/a;=1+2", "/b,@SUM(1)*", "/setup-%E2%80%AE-x", "/c%1B[31m", '/d\\"x']
    docs.write("a.log", "\n".join(map(combined, odd)))
    result = docs.cli("suggest", "a.log")
    olds = [each["old"] for each in rows(result)]
    assert len(olds) == 4
    assert all(
        set(each) <= set("/abcdefghijklmnopqrstuvwxyzABCDEFMSU0123456789%-") for each in olds
    )
    docs.write("review.csv", "\n".join([",".join(HEADER), *(f"{each},/,,,," for each in olds)]))
    assert "Imported 4 URLs" in docs.cli("import", "review.csv")


def test_git_knows_urls_from_before_the_lock(mkdocs):
    mkdocs.configure(enabled=False)
    mkdocs.page("first.md", body=f"# Alpha\n\n{prose('a')}")
    mkdocs.page("part.md", body=f"# Part\n\n{prose('p')}")
    mkdocs.page("big.md", body=f"# Big\n\n{prose('b', 200)}")
    mkdocs.commit()
    mkdocs.rename("first.md", "second.md")
    mkdocs.source("part.md").unlink()
    mkdocs.page("big.md", body=f"# Big\n\n{prose('b', 200)}\n\n## Joined\n\n{prose('p')}")
    mkdocs.commit()
    mkdocs.write("dead.txt", "/first/\n/part/\n")
    found = {each["old"]: each for each in rows(mkdocs.cli("suggest", "dead.txt"))}
    assert (found["/first/"]["new"], found["/first/"]["confidence"]) == ("/second/", "sure")
    assert found["/part/"]["new"] == "/big/#joined"


def rewrite(site, put, delete):
    """Lose five pages: three to a rewrite under another folder, and two for good."""
    names = ["billing", "backups", "proxies", "contest", "party"]
    for name in names:
        put(f"old/{name}", name.title(), prose(name))
    site.build()
    for name in names:
        delete(f"old/{name}")
    for name in names[:3]:
        put(f"new/about-{name}", f"All about {name}", prose(f"fresh{name}"))
    result = site.build(code=1)
    assert "urlhygiene suggest > review.csv" in result
    assert "urlhygiene retire" not in result

    suggested = site.cli("suggest")
    assert {each["old"]: each["new"] for each in rows(suggested)} == {
        f"/old/{name}/": f"/new/about-{name}/" * (name in names[:3]) for name in names
    }
    site.write("review.csv", suggested.stdout.replace("/old/contest/,", "/old/contest/,gone"))
    assert "Imported 4 URLs" in site.cli("import", "review.csv")
    assert site.build(code=1).text.count("[url-lost]") == 1
    site.cli("retire", "/old/party/")
    site.build()
    site.assert_answers({"/old/billing/": "/new/about-billing/", "/old/contest/": 410})


def test_many_losses_are_settled_by_one_list(mkdocs):
    rewrite(
        mkdocs,
        lambda name, title, text: mkdocs.page(f"{name}.md", body=f"# {title}\n\n{text}"),
        lambda name: mkdocs.source(f"{name}.md").unlink(),
    )


def test_many_losses_under_apply(tmp_path):
    site = Html(tmp_path)
    rewrite(site, lambda name, title, text: site.put(name, title, {"Text": text}), site.delete)


def test_an_imported_row_keeps_a_lost_posts_feed_id(pelican):
    pelican.configure(FEED_ALL_ATOM="all.xml")
    pelican.page("a.md", "First Title", prose("a"))
    pelican.publish()
    before = re.findall(r"<id>tag:.*?</id>", pelican.html("/all.xml"))
    pelican.source("a.md").unlink()
    pelican.page("b.md", "Other Words", prose("b"))
    pelican.write("review.csv", f"{','.join(HEADER)}\n/first-title/,/other-words/,,,,\n")
    pelican.cli("import", "review.csv")
    pelican.build()
    assert re.findall(r"<id>tag:.*?</id>", pelican.html("/all.xml")) == before != []


def test_a_lost_page_is_offered_no_stranger(docs):
    docs.source("guide/setup.md").unlink()
    docs.page("guide/pricing.md", body=f"# Pricing\n\n{prose('p')}")
    assert "may have become" not in docs.build(code=1)


def test_what_only_resembles_a_page_is_not_sure(docs):
    for name in ("Java", "Python"):
        body = f"# Quickstart\n\nAdd the dependency and create a client in {name} with your key."
        docs.page(f"{name.lower()}/quickstart.md", body=body)
    docs.page("lang/c.md", body="# C")
    docs.page("releases/1.2.md", body="# Release 1.2")
    docs.publish()
    docs.source("java/quickstart.md").unlink()
    assert [each["confidence"] for each in rows(docs.cli("suggest"))] == ["likely"]
    dead = ["/lang/c%23/", "/releases/2.1/", "/a/logo.png", "/rust/quickstart/"]
    docs.write("a.log", "\n".join(map(combined, dead)))
    found = {each["old"]: each for each in rows(docs.cli("suggest", "a.log"))}
    assert found["/rust/quickstart/"]["confidence"] != "sure"
    assert found["/lang/c%23/"]["confidence"] != "sure"
    assert found["/releases/2.1/"]["confidence"] == "unsure"
    assert not found["/a/logo.png"]["new"]


def test_a_doubled_sub_path_comes_back_as_it_was_asked_for(docs):
    docs.configure(url=f"{URL}/proj/")
    docs.write("a.log", combined("/proj/proj/guide/install/"))
    docs.write("review.csv", docs.cli("suggest", "a.log").stdout)
    docs.cli("import", "review.csv")
    assert "\n/proj/guide/install/\t" in docs.lock


def test_an_article_about_what_scanners_seek_is_no_noise(docs):
    names = ["favicon-design", "phpunit-mocking", "sitemap-generation", "wp-cli-tips"]
    for name in names:
        docs.page(f"guide/{name}.md", body=prose(name))
    noise = ["/sitemap_index.xml", "/favicon-32x32.png", "/wp-admin/", "/wp-signup.php"]
    docs.write("a.log", "\n".join(map(combined, [*(f"/{each}/" for each in names), *noise])))
    assert [e["new"] for e in rows(docs.cli("suggest", "a.log"))] == [f"/guide/{e}/" for e in names]


def test_a_referrer_is_no_dead_url_and_a_w3c_log_is_refused(docs):
    docs.write("a.csv", f"Page referrer,Page location,Views\nhttps://a.example/,{URL}/instal,7\n")
    assert [(e["old"], e["hits"]) for e in rows(docs.cli("suggest", "a.csv"))] == [("/instal", "7")]
    docs.write("a.log", "#Version: 1.0\n#Fields: cs-uri-stem sc-status\n/instal\t200\n")
    assert "W3C format" in docs.cli("suggest", "a.log", code=2)


@pytest.mark.parametrize(
    "head",
    [
        "Type,Source,Destination,Anchor,Status Code,Target",
        "Link type,Source URL,Target URL,Anchor,Target HTTP status code,Rel",
        "Title,Referring page URL,Target URL,Link text,Code,Rel",
    ],
)
def test_a_crawlers_table_counts_the_links_to_each_dead_url(docs, head):
    lines = [f"Hyperlink,{URL}/{page},{URL}/instal,Install,404,_blank" for page in ("", "gone/")]
    docs.write("a.csv", "\n".join([head, *lines]))
    assert [(e["old"], e["hits"]) for e in rows(docs.cli("suggest", "a.csv"))] == [("/instal", "2")]


def test_a_link_text_alone_makes_no_crawlers_table(docs):
    docs.write("a.csv", "URL,Link text,Target,Hits\n/instal,Install,_blank,7\n")
    assert [(e["old"], e["hits"]) for e in rows(docs.cli("suggest", "a.csv"))] == [("/instal", "7")]


@pytest.mark.parametrize("port", [":443", ""])
def test_the_lines_of_other_hosts_count_only_if_none_is_for_the_site(docs, port):
    own, other = f"www.{URL.partition('//')[2]}{port} ", f"shop.example{port} "
    docs.write("a.log", f"{other}{combined('/instal/')}")
    assert len(rows(docs.cli("suggest", "a.log"))) == 1
    docs.write("a.log", f"{other}{combined('/instal/')}\n{own}{combined('/', 200)}")
    assert not rows(docs.cli("suggest", "a.log"))


def test_a_log_may_be_piped_in_or_empty_and_its_list_may_have_no_target(docs):
    command = sys.executable, "-m", "urlhygiene", "suggest", "-"
    assert "0 dead URLs" in run(*command, cwd=docs.root, stdin="")
    docs.write("review.csv", run(*command, cwd=docs.root, stdin=combined("/zzz/")).stdout)
    assert "/zzz/" in docs.read("review.csv")
    assert "Imported 0 URLs" in docs.cli("import", "review.csv")
