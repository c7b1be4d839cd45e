"""The `untracked` setting, for folders that a bot fills."""

from support.sites import prose

LOCKED = {"URLHYGIENE_LOCKED": "1"}
SETTINGS = {"untracked": ["/api/*"]}


def generate(site, *names):
    for old in site.source("api").glob("*.md"):
        old.unlink()
    for name in names:
        where = {"slug": f"api/{name}"} if site.generator == "pelican" else {}
        title = name if where else None
        site.page(f"api/{name}.md", title, prose(name), **where)


def test_a_bot_may_replace_its_pages_under_a_locked_history(site):
    site.configure(SETTINGS)
    site.page("a.md", "Some Title")
    generate(site, "Old_Thing", "kept")
    site.publish()
    before = site.lock
    assert "\n/api/" not in before
    for names in (["New_Thing", "kept"], ["Last_Thing"]):
        generate(site, *names)
        site.commit()
        result = site.build_strictly(env=LOCKED)
        assert "no findings" in result
        assert "/api/" not in result
    assert [f for f in site.findings(site.output_name) if f["rule"].startswith("url-")] == []
    assert "/api/Last_Thing/" in site.sitemap()


def test_recorded_lines_leave_and_do_not_come_back_from_git(mkdocs):
    generate(mkdocs, "one", "two")
    mkdocs.publish()
    mkdocs.configure(SETTINGS)
    generate(mkdocs, "three")
    mkdocs.build_strictly(env=LOCKED)
    mkdocs.publish()
    assert "api" not in mkdocs.lock
    assert "api" not in mkdocs.build_strictly()


def test_its_pages_keep_their_slugs_and_their_links_are_checked(mkdocs):
    mkdocs.configure(SETTINGS)
    mkdocs.page("api/a.md", "Some Title", '<a href="/api/nowhere/">x</a>')
    assert [(f["rule"], f["url"]) for f in mkdocs.findings()] == [
        ("link-broken", "/api/some-title/")
    ]


def test_tracked_urls_still_lead_into_it_and_a_users_redirect_out_of_it(mkdocs):
    mkdocs.configure(SETTINGS)
    mkdocs.page("guide.md", body=prose("guide"))
    mkdocs.publish()
    mkdocs.rename("guide.md", "api/guide.md")
    mkdocs.cli("move", "--add", "/api/old/", "index.md")
    for _ in range(2):
        mkdocs.publish()
        mkdocs.assert_answers({"/guide/": "/api/guide/", "/api/old/": "/"})
