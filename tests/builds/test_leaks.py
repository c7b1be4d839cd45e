"""Nothing private becomes public through a redirect, a copy, a slug, the sitemap or the record."""

import gzip
import re

import pytest
from support.deploys import run_printed
from support.sections import forwards, text
from support.sites import URL, prose

WREN, GULL = prose("wren"), prose("gull")
SECRET = "x7k2q9"
SITEMAP = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{}</urlset>'


def hidden(site):
    return {"noindex": True} if site.generator == "mkdocs" else {"status": "hidden"}


@pytest.fixture
def any_site(any_site):
    """With a page that stays, and with no navigation or search index to name every page."""
    if any_site.generator == "mkdocs":
        any_site.write("theme/main.html", "<!doctype html><title>T</title>{{ page.content }}")
        any_site.configure(theme={"name": None, "custom_dir": "theme"})
    any_site.page("open.md", "Open", prose("open"))
    return any_site


def assert_keeps(site, secret):
    assert {name for name in site.files_with(secret) if secret not in name} == set()


def link_to(site, name):
    site.page(
        "open.md", "Open", f'{prose("open")} <a href="/{name}">It</a>' if name else prose("open")
    )


@pytest.mark.parametrize("was_there", [True, False], ids=["a copy", "a move"])
def test_a_file_is_not_followed_to_where_no_public_page_links(any_site, was_there):
    private = f"{any_site.content}/files/{SECRET}/salaries.pdf"
    any_site.write(f"{any_site.content}/files/salaries.pdf", "last year")
    if was_there:
        any_site.write(private, "last year")
    link_to(any_site, "files/salaries.pdf")
    any_site.publish()
    any_site.source("files/salaries.pdf").unlink()
    link_to(any_site, "")
    for content in ("last year", f"this year: {SECRET}"):
        any_site.write(private, content)
        assert "[url-lost] /files/salaries.pdf" in any_site.publish()
        assert not (any_site.output / "files/salaries.pdf").exists()
        assert_keeps(any_site, SECRET)


LEAVING_OUT = [
    ("mkdocs", {"exclude_docs": f"/{SECRET}/"}),
    ("mkdocs", {"draft_docs": f"/{SECRET}/*.pdf"}),
    ("pelican", {}),
]


@pytest.mark.parametrize("keeps_setting", [True, False])
@pytest.mark.parametrize(("generator", "setting"), LEAVING_OUT)
def test_a_file_that_was_never_built_has_no_old_url(request, generator, setting, keeps_setting):
    site = request.getfixturevalue(generator)
    site.configure(**setting)
    site.page("open.md", "Open", f"{prose('open')} See offer.pdf.")
    site.write(f"{site.content}/{SECRET}/offer.pdf", "an offer")
    site.publish()
    site.configure(**setting if keeps_setting else {})
    site.rename(f"{SECRET}/offer.pdf", "images/offer.pdf")
    link_to(site, "images/offer.pdf")
    for _ in range(2):
        site.build_strictly()
        assert not site.files_with(SECRET)
        site.commit()


@pytest.mark.parametrize(
    ("name", "link"),
    [("a.pdf", "[It]({static}/%s)"), ("it's(1).pdf", '[It]({static}%s "A title")')],
)
def test_a_file_that_pelican_built_for_a_link_is_followed_through_git(pelican, name, link):
    pelican.page("open.md", "Open", prose("open"))
    pelican.publish()
    pelican.write(f"content/one/{name}", "text")
    pelican.page("open.md", "Open", prose("open") + link % f"one/{name}")
    pelican.commit()
    pelican.rename(f"one/{name}", f"two/{name}")
    pelican.page("open.md", "Open", prose("open") + link % f"two/{name}")
    pelican.build_strictly()
    assert (pelican.output / "one" / name).read_text() == "text"


def test_so_is_one_in_a_static_folder_that_is_named_in_full(pelican):
    pelican.configure(STATIC_PATHS=[str(pelican.source("files"))])
    pelican.page("open.md", "Open", prose("open"))
    pelican.publish()
    pelican.write("content/files/one/a.pdf", "text")
    pelican.commit()
    pelican.rename("files/one/a.pdf", "files/two/a.pdf")
    link_to(pelican, "files/two/a.pdf")
    pelican.build_strictly()
    pelican.assert_answers({"/files/one/a.pdf": "/files/two/a.pdf"})


def test_what_is_made_secret_leaves_no_copy_in_an_output_that_is_kept(pelican):
    pelican.write("content/images/cv.pdf", "text")
    pelican.page("open.md", "Open", prose("open"))
    pelican.page("a.md", "Plan", f'{WREN} <a href="/images/cv.pdf">It</a>')
    pelican.publish()
    pelican.rename("images/cv.pdf", f"images/{SECRET}.pdf")
    pelican.page("a.md", "Plan", WREN, slug=SECRET, status="hidden")
    run_printed(pelican, pelican.build(code=1), "forget")
    pelican.build()
    assert not any((pelican.output / each).exists() for each in ("plan", "images/cv.pdf"))


def test_a_public_copy_that_was_there_before_is_no_successor_either(any_site):
    for name in ("a", "b"):
        any_site.write(f"{any_site.content}/files/{name}.pdf", "equal")
    any_site.page("more.md", "More", f'{WREN} <a href="/files/b.pdf">It</a>')
    link_to(any_site, "files/a.pdf")
    any_site.publish()
    any_site.source("files/a.pdf").unlink()
    link_to(any_site, "")
    assert "[url-lost] /files/a.pdf" in any_site.build()
    any_site.assert_answers({"/files/a.pdf": 404})


def test_a_command_records_no_way_to_a_private_file(mkdocs):
    mkdocs.write("docs/a.pdf", "text")
    mkdocs.page("a.md", body="[It](a.pdf)")
    mkdocs.publish()
    mkdocs.rename("a.pdf", f"{SECRET}.pdf")
    mkdocs.page("a.md")
    mkdocs.cli("lock")
    assert "[url-lost] /a.pdf" in mkdocs.build()
    assert_keeps(mkdocs, SECRET)


@pytest.mark.parametrize("was_hidden", [True, False])
@pytest.mark.parametrize("verb", ["retire", "forget", "move"])
def test_only_the_user_sends_an_old_url_to_a_hidden_page(any_site, was_hidden, verb):
    any_site.page("a.md", "Plan", WREN, slug="plan", **hidden(any_site) if was_hidden else {})
    any_site.publish()
    any_site.page("a.md", "Plan", WREN, slug=SECRET, **hidden(any_site))
    result = any_site.build(code=1)
    assert "a redirect would give that away" in result
    assert_keeps(any_site, SECRET)
    run_printed(any_site, result, verb)
    for _ in range(2):
        any_site.publish()
        answer = {"retire": 410, "forget": 404, "move": f"/{SECRET}/"}[verb]
        any_site.assert_answers({"/plan/": answer})
        assert verb == "move" or assert_keeps(any_site, SECRET) is None


@pytest.mark.parametrize("has_lock", [True, False])
def test_a_page_that_is_renamed_to_a_secret_leaves_its_title_behind(docs, host, has_lock):
    docs.page("a.md", "Our Plan", WREN)
    docs.build() if has_lock else None
    host.deploy(docs)
    docs.source("a.md").unlink()
    docs.page(f"{SECRET}.md", "Our Plan", WREN, noindex=True)
    run_printed(docs, host.deploy(docs, code=1), "retire")
    for _ in range(2):
        host.deploy(docs)
        host.last.assert_answers({"/our-plan/": 410, f"/{SECRET}/": 200})
        assert not host.last.files_with(SECRET) & {"/_redirects", "/urlhygiene.json"}


def test_a_page_that_was_merged_into_one_does_not_follow_it_to_a_secret(any_site):
    any_site.page("a.md", "Plan", WREN, slug="plan")
    any_site.page("b.md", "Tips", GULL, slug="tips")
    any_site.publish()
    any_site.source("b.md").unlink()
    any_site.cli("move", "/tips/", "/plan/")
    any_site.publish()
    any_site.page("a.md", "Plan", WREN, slug=SECRET, **hidden(any_site))
    run_printed(any_site, any_site.build(code=1), "forget")
    result = any_site.build(code=1)
    assert "the redirect from /tips/" in result
    assert_keeps(any_site, SECRET)


def test_a_page_that_is_rewritten_is_offered_beside_its_hidden_copy(mkdocs):
    mkdocs.page("a.md", "Prices", WREN)
    mkdocs.publish()
    mkdocs.page(f"{SECRET}.md", "Prices", WREN, noindex=True)
    mkdocs.page("a.md", "Prices", GULL)
    assert "urlhygiene move /a/ docs/a.md" in mkdocs.build(code=1)


def test_a_page_that_was_retitled_in_hiding_comes_out_at_its_new_title(site):
    site.page("open.md", "Open", GULL)
    for title, fields in (("First", {}), ("First", hidden(site)), ("Second", hidden(site))):
        site.page("a.md", title, WREN, **fields)
        site.publish()
    site.page("a.md", "Second", WREN)
    site.build()
    site.assert_answers({"/first/": "/second/"})


def test_a_revert_gives_a_page_that_was_hidden_its_url_back(mkdocs):
    mkdocs.page("a.md", "Our Plan", WREN)
    mkdocs.publish()
    mkdocs.source("a.md").unlink()
    mkdocs.page(f"{SECRET}.md", "Draft", WREN, noindex=True)
    run_printed(mkdocs, mkdocs.build(code=1), "retire")
    mkdocs.publish()
    mkdocs.git("revert", "--no-edit", "HEAD")
    mkdocs.cli("forget", f"/{SECRET}/")
    mkdocs.build()
    mkdocs.assert_answers({"/our-plan/": 200, "/a/": "/our-plan/"})


def test_a_page_that_is_hidden_where_it_is_stays_there_with_its_redirects(docs, host):
    for title in ("First Plan", "Second Plan"):
        docs.page("a.md", title, WREN)
        host.deploy(docs)
    for title in ("Second Plan", "Second Plan", "Secret Plan", "Secret Plan"):
        docs.page("a.md", title, WREN, noindex=True)
        host.deploy(docs)
        host.last.assert_answers({"/first-plan/": "/second-plan/"})
        assert "Secret" not in host.file("/urlhygiene.json").read_text()


def test_a_section_is_not_forwarded_into_a_hidden_page(any_site):
    any_site.page("a.md", "Guide", text(Intro="i", Salaries="s"), slug="guide")
    any_site.publish()
    any_site.page("a.md", "Guide", text(Intro="i"), slug="guide")
    any_site.page(f"{SECRET}.md", "Pay", text(Salaries="s"), slug=SECRET, **hidden(any_site))
    for _ in range(2):
        any_site.publish()
        assert forwards(any_site, "/guide/") == {}
        assert_keeps(any_site, SECRET)


def test_recover_and_import_lead_to_no_hidden_page(mkdocs):
    mkdocs.page("plan.md", body=WREN)
    mkdocs.commit()
    mkdocs.source("plan.md").unlink()
    mkdocs.page(f"{SECRET}.md", "Plan", WREN, noindex=True)
    mkdocs.publish()
    mkdocs.write("old.csv", "old\n/2020/plan/\n")
    mkdocs.cli("recover")
    mkdocs.cli("import", "old.csv", code=1)
    mkdocs.build()
    mkdocs.assert_answers({"/plan/": 404, "/2020/plan/": 404})


@pytest.mark.parametrize("fields", [{"noindex": True}, {"robots": "noindex"}, {"password": "x"}])
def test_a_hidden_page_stays_at_its_secret_name(site, fields):
    if site.generator == "pelican":
        site.configure(SLUGIFY_SOURCE="basename")
    for title in ("Merger Plan", "Other Plan"):
        site.page(f"{SECRET}.md", title, WREN, **fields)
        assert "no findings" in site.build_strictly()
        site.assert_answers({f"/{SECRET}/": 200, "/merger-plan/": 404, "/other-plan/": 404})


GUARDS = {
    "_headers": "/the-staff*\n  Basic-Auth: staff:word\n",
    "_redirects": "/the-staff* /the-staff:splat 200! Role=staff\n",
    ".htaccess": "SetEnvIf Request_URI ^/the-staff staff\nDeny from env=staff\n",
    "robots.txt": "User-agent: *\nDisallow: /the-staff\n",
}


@pytest.mark.parametrize("name", GUARDS)
def test_a_slug_moves_no_page_from_behind_its_guard(site, name):
    folder = "content/extra" if site.generator == "pelican" else "docs"
    site.write(f"{folder}/{name}", GUARDS[name])
    if site.generator == "pelican":
        extra = {f"extra/{name}": {"path": name}}
        site.configure(
            STATIC_PATHS=["extra"],
            EXTRA_PATH_METADATA=extra,
            IGNORE_FILES=[],
        )
    site.page("the-staff-pay.md", "The Staff Pay", WREN)
    site.page("open.md", "Open", GULL)
    result = site.build_strictly()
    assert (
        "the-staff-pay.md stays at /the-staff-pay/, as a move to /staff-pay/ could change" in result
    )
    assert f"{folder}/{name}" in result
    assert not (site.output / "staff-pay").exists()
    assert not site.files_with("staff") & {"/sitemap.xml", "/urlhygiene.json"}
    assert "stays at" not in site.build_strictly()


def test_a_folder_that_is_renamed_without_its_rule_is_named(mkdocs):
    mkdocs.write("docs/_headers", "/internal/*\n  Basic-Auth: staff:word\n")
    mkdocs.page("internal/pay.md", body=WREN)
    mkdocs.publish()
    mkdocs.rename("internal/pay.md", "staff/pay.md")
    assert "docs/_headers covers /internal/pay/, and none covers where" in mkdocs.publish()
    assert "none covers" not in mkdocs.build()


def test_a_page_whose_slug_is_guarded_later_stays_there(docs, host):
    docs.page("a.md", "Pay Bands", WREN)
    host.deploy(docs)
    docs.write("docs/_headers", "/pay-bands/*\n  Basic-Auth: staff:word\n")
    for title in ("Pay Bands", "Pay Bands", "Salaries", "Salaries"):
        docs.page("a.md", title, WREN)
        host.deploy(docs)
        host.last.assert_answers({"/pay-bands/": 200, "/salaries/": 404})


def test_a_page_does_not_leave_its_guard_with_its_title(mkdocs):
    mkdocs.page("pay.md", "Pay Bands", WREN)
    mkdocs.publish()
    mkdocs.write("docs/_headers", "/pay-bands/*\n  Basic-Auth: staff:word\n")
    mkdocs.page("pay.md", body=f"# Pay Bands\n\n{WREN}")
    mkdocs.build()
    assert mkdocs.url_with("wren0") == "/pay-bands/"


@pytest.mark.parametrize("has_folder", [False, True])
def test_a_title_moves_no_page_into_a_guard_and_one_made_for_it_is_a_question(mkdocs, has_folder):
    mkdocs.write("docs/_headers", "/staff/*\n  Basic-Auth: staff:word\n")
    mkdocs.page("staff/a.md" if has_folder else "a.md", body=GULL)
    mkdocs.page("people.md", "Staff", WREN)
    result = mkdocs.build(code=int(not has_folder))
    assert ("people.md stays at /people/" if has_folder else "write slug: staff.") in result
    assert mkdocs.url_with("wren0") == "/people/"


def test_a_guarded_file_has_no_copy_and_one_that_crawlers_pass_over_has(any_site):
    for name in ("files/prices.csv", "files/partners/prices.csv"):
        any_site.source("files/prices.csv").unlink(missing_ok=True)
        any_site.write(f"{any_site.content}/{name}", "open")
        any_site.write(f"{any_site.content}/robots.txt", "User-agent: *\nDisallow: /files/")
        link_to(any_site, name)
        any_site.publish()
    assert any_site.html("/files/prices.csv") == "open"
    any_site.write("netlify.toml", '[[redirects]]\nfrom = "/files/partners/*"\nstatus = 403')
    any_site.write(f"{any_site.content}/{name}", SECRET)
    assert "cannot serve /files/prices.csv: an access rule" in any_site.build()
    assert any_site.files_with(SECRET) == {f"/{name}"}


def test_the_packed_sitemap_has_no_hidden_page_though_a_hook_edits_the_plain_one(mkdocs):
    hook = """
        def on_post_build(config):
            with open(f"{config.site_dir}/sitemap.xml", "a") as sitemap:
                sitemap.write("<!-- mine -->")
    """
    mkdocs.write("hook.py", hook)
    mkdocs.configure(hooks=["hook.py"])
    mkdocs.page(f"{SECRET}.md", "Plan", WREN, noindex=True)
    mkdocs.build()
    packed = gzip.decompress((mkdocs.output / "sitemap.xml.gz").read_bytes()).decode()
    assert packed == mkdocs.read("site/sitemap.xml")
    assert SECRET not in packed


def test_a_site_that_is_noindex_as_a_whole_keeps_its_redirects(mkdocs):
    mkdocs.write("theme/main.html", '<meta name="robots" content="noindex">{{ page.content }}')
    mkdocs.configure(theme={"name": None, "custom_dir": "theme"})
    for title in ("First Title", "Second Title"):
        mkdocs.page("a.md", title, WREN)
        mkdocs.publish()
    mkdocs.assert_answers({"/first-title/": "/second-title/"})


def test_a_secret_that_only_a_commit_had_is_not_retired_with_its_page(mkdocs):
    mkdocs.page("a.md", body=WREN)
    mkdocs.publish()
    for old, new in ("a", SECRET), (SECRET, f"{SECRET}2"):
        mkdocs.source(f"{old}.md").unlink()
        mkdocs.page(f"{new}.md", body=WREN, noindex=True)
        mkdocs.commit()
    mkdocs.cli("retire", "/a/")
    mkdocs.build()
    assert SECRET not in mkdocs.html("/_redirects")


def test_lock_records_no_move_to_a_page_that_only_the_theme_hides(mkdocs):
    noindex = '{% if page.meta.internal %}<meta name="robots" content="noindex">{% endif %}'
    mkdocs.write("theme/main.html", noindex + "{{ page.content }}")
    mkdocs.configure(theme={"name": None, "custom_dir": "theme"})
    mkdocs.page("a.md", body=WREN)
    mkdocs.publish()
    mkdocs.source("a.md").unlink()
    mkdocs.page(f"{SECRET}.md", body=WREN, internal=True)
    assert "not listed" in mkdocs.cli("lock", code=1)
    assert SECRET not in mkdocs.lock


def entries(*urls):
    return SITEMAP.format(
        "".join(f"<url><loc>{url}</loc><priority>1</priority></url>" for url in urls)
    )


@pytest.mark.parametrize("place", ["docs", "theme", "content", "sources"])
def test_the_owners_sitemap_is_mended_and_gets_no_entry(request, place):
    site = request.getfixturevalue(
        {"content": "pelican", "sources": "rendered"}.get(place, "mkdocs")
    )
    elsewhere = "https://other.example/its/page.html"
    site.write(f"{place}/sitemap.xml", entries(f"{URL}/old/", f"{URL}/dead/", elsewhere))
    site.configure(
        **{
            "theme": {"theme": {"name": "mkdocs", "custom_dir": "theme"}},
            "content": {"STATIC_PATHS": ["sitemap.xml"]},
        }.get(place, {})
    )
    site.page("left-out.md", "Left Out", GULL)
    for slug in ("old", "new"):
        site.page("a.md", "Page", WREN, slug=slug)
        site.publish()
    assert list(site.sitemap()) == ["/new/", elsewhere]
    assert site.html("/sitemap.xml").count("<priority>") == 2
    assert "/dead/" in site.read(f"{place}/sitemap.xml")


def test_the_translations_in_the_owners_sitemap_share_the_fate_of_their_entries(mkdocs):
    ends = [f"{URL}/{name}/" for name in ("old", "hidden", "fr")]
    links = "".join(f'<link xmlns="http://www.w3.org/1999/xhtml" href="{each}"/>' for each in ends)
    mkdocs.write("docs/sitemap.xml", entries(*ends[:2]).replace("</url>", f"{links}</url>"))
    mkdocs.page("hidden.md", body=GULL, noindex="true")
    for slug in ("old", "new"):
        mkdocs.page("a.md", "Page", WREN, slug=slug)
        mkdocs.publish()
    assert re.findall('href="(.*?)"', mkdocs.html("/sitemap.xml")) == [f"{URL}/new/", ends[2]]


def test_no_redirect_names_an_unlinked_file_that_is_called_like_a_page(mkdocs):
    mkdocs.configure(use_directory_urls=False)
    mkdocs.page("costs.md", body=WREN)
    mkdocs.write("docs/pricing.xlsx", "Our margins")
    mkdocs.publish()
    mkdocs.rename("costs.md", "pricing.md")
    mkdocs.build()
    assert "/costs.html" in mkdocs.read("site/_redirects")
    assert "xlsx" not in mkdocs.read("site/_redirects")


def test_a_missing_part_of_the_owners_sitemap_is_named_and_the_rest_is_mended(mkdocs):
    parts = "".join(f"<sitemap><loc>{URL}/{name}.xml</loc></sitemap>" for name in ("none", "part"))
    mkdocs.write("docs/sitemap.xml", f"<sitemapindex>{parts}</sitemapindex>")
    mkdocs.write("docs/part.xml", entries(f"{URL}/a/"))
    mkdocs.page("a.md", "New", WREN)
    assert "none.xml: cannot be read" in mkdocs.build()
    assert f"{URL}/new/" in mkdocs.html("/part.xml")


def test_apply_lists_only_the_pages_that_links_lead_to(rendered):
    rendered.page("a.md", "Open", WREN)
    rendered.page("admin.md", "Admin", "[Users](/admin/users/)", status="hidden")
    rendered.page("admin/users.md", "Users", "[Admin](/admin/)", status="hidden")
    rendered.build()
    for _ in range(2):
        assert set(rendered.sitemap()) == {"/", "/a/"}
        assert "admin" not in rendered.html("/urlhygiene.json").lower()
        rendered.apply()
