"""A look-alike takes over no URL, anchor or file."""

import pytest
from support.deploys import WHOLE
from support.sections import forwards, kept_ids
from support.sites import prose

FOOTER, TERMS = prose("footer", 80), prose("terms", 230)
WREN, GULL, CROW = map(prose, ["wren", "gull", "crow"])
REPLACEMENTS = {
    "a footer": (
        ("kafka/setup.md", "Kafka", f"{WREN}\n\n{FOOTER}"),
        ("billing/setup.md", "Billing", f"{GULL}\n\n{FOOTER}"),
    ),
    "a job ad": (
        ("backend.md", "Backend Engineer", f"{prose('wren', 20)}\n\n{TERMS}"),
        ("designer.md", "Product Designer", f"{prose('gull', 20)}\n\n{TERMS}"),
    ),
    "a release": (
        ("release-1-0.md", "Release 1.0", f"wren0 {TERMS}"),
        ("release-2-0.md", "Release 2.0", f"wren0 {TERMS}"),
    ),
    "generated": (
        ("billing/client.md", "Billing", "::: wren0.billing.client"),
        ("search/client.md", "Search", "::: wren0.search.client"),
    ),
}


def assert_asks(site, url):
    result = site.build(code=1)
    assert f"[url-lost] {url}" in result
    assert "Its text is now in" not in result
    site.assert_answers({url: 404})


@pytest.mark.parametrize("case", REPLACEMENTS)
def test_a_page_that_gives_way_to_a_look_alike_is_asked_about(any_site, case):
    old, new = REPLACEMENTS[case]
    any_site.page("other.md", "Other", f"{CROW}\n\n{FOOTER}")
    any_site.page(*old)
    any_site.publish()
    url = any_site.url_with("wren0")
    any_site.source(old[0]).unlink()
    any_site.page(*new)
    assert_asks(any_site, url)


def test_a_line_under_the_same_title_is_no_evidence(any_site):
    any_site.page("acme/pricing.md", "Pricing", "Acme is free for wren0.", slug="one")
    any_site.publish()
    url = any_site.url_with("wren0")
    any_site.source("acme/pricing.md").unlink()
    any_site.page("globex/pricing.md", "Pricing", "Globex costs ten a month.", slug="two")
    assert_asks(any_site, url)


@pytest.mark.parametrize("commits", [1, 2])
def test_a_page_that_is_written_at_last_does_not_follow_its_stub(site, commits):
    stub = prose("unwritten", 30)
    site.page("a.md", "Kafka", stub)
    site.publish()
    site.page("a.md", "Queues", WREN)
    if commits == 2:
        site.commit()
    site.page("b.md", "Billing", stub)
    assert "[url-lost] /kafka/" in site.build(code=1)


def test_a_hidden_template_shows_what_is_boilerplate(mkdocs):
    stub = prose("unwritten", 25)
    mkdocs.page("template.md", "Template", stub, noindex=True)
    mkdocs.page("a.md", "Kafka", stub)
    mkdocs.publish()
    mkdocs.source("a.md").unlink()
    mkdocs.page("b.md", "Billing", stub)
    assert "[url-lost] /kafka/" in mkdocs.build(code=1)


def test_a_name_alone_decides_nothing(any_site):
    any_site.page("aws/setup.md", "Amazon", WREN)
    any_site.build()
    url = any_site.url_with("wren0")
    (any_site.root / "urls.snapshot").unlink()
    any_site.source("aws/setup.md").unlink()
    any_site.page("contributing/setup.md", "Contributing", GULL)
    assert_asks(any_site, url)


def test_a_new_title_over_an_unrelated_text_is_another_page(site):
    site.configure(**{"DELETE_OUTPUT_DIRECTORY": True} if site.generator == "pelican" else {})
    site.page("other.md", "Other", f"{CROW}\n\n{FOOTER}")
    site.page("a.md", "Wrens", f"{WREN}\n\n{FOOTER}")
    site.publish()
    site.page("a.md", "Gulls", f"{GULL}\n\n{FOOTER}")
    assert_asks(site, "/wrens/")
    site.cli("retire", "/wrens/")
    site.build()
    assert not [name for name in site.files_with("wrens") if name.endswith(".xml")]


@pytest.mark.parametrize(("index", "answer"), [("guide", 200), ("manual", 404)])
def test_a_split_page_with_no_title_does_not_go_to_its_largest_part(mkdocs, index, answer):
    parts = {"index": prose("intro", 30), "a": prose("wren", 500), "b": GULL, "c": CROW}
    mkdocs.page("first.md", body="\n\n".join(parts.values()))
    mkdocs.publish()
    mkdocs.rename("first.md", "guide.md")
    mkdocs.publish()
    mkdocs.source("guide.md").unlink()
    for name, body in parts.items():
        mkdocs.page(f"{index}/{name}.md", body=body)
    mkdocs.build(code=int(answer == 404))
    mkdocs.assert_answers({"/guide/": answer, "/first/": "/guide/" if answer == 200 else 404})


@pytest.mark.parametrize("named", ["/first/", "/second/"])
def test_retiring_one_url_of_a_wrong_match_takes_the_others_along(any_site, named):
    for name, slug in [("a.md", "first"), ("a.md", "second"), ("b.md", "third")]:
        any_site.source("a.md").unlink(missing_ok=True)
        any_site.page(name, "Some Page", WREN, slug=slug)
        any_site.publish()
    any_site.cli("retire", named)
    any_site.build()
    any_site.assert_answers({"/first/": 410, "/second/": 410, "/third/": 200})


def section(heading, *texts):
    return "\n\n".join([f"## {heading}", *texts, ""])


@pytest.mark.parametrize("is_adopted_late", [False, True])
def test_a_deleted_section_does_not_go_to_next_weeks(site, is_adopted_late):
    toc = {"MARKDOWN": {"extension_configs": {"markdown.extensions.toc": {}}}}
    site.configure(**toc if site.generator == "pelican" else {})
    step = site.commit if is_adopted_late else site.publish
    site.page("a.md", "Monday", WREN + "\n\n" + section("Events", FOOTER, prose("may", 15)))
    step()
    site.page("a.md", "Monday", WREN)
    step()
    site.page("b.md", "Friday", GULL + "\n\n" + section("Events", FOOTER, prose("june", 15)))
    step()
    site.build()
    site.cli("recover")
    site.build()
    assert forwards(site, "/monday/") == {}


@pytest.mark.parametrize(("pages_between", "expected"), [(0, {"setup": "/later/#setup"}), (3, {})])
def test_a_cut_section_waits_for_only_a_few_new_pages(any_site, pages_between, expected):
    for body in (WREN + "\n\n" + section("Setup", GULL), WREN):
        any_site.page("first.md", "First", body)
        any_site.build()
    for number in range(pages_between):
        any_site.page(f"{'xyz'[number]}.md", f"Page {'xyz'[number]}", prose(f"n{number}x"))
    any_site.build()
    any_site.page("later.md", "Later", CROW + "\n\n" + section("Setup", GULL))
    any_site.build()
    assert forwards(any_site, "/first/") == expected


def test_a_section_does_not_go_to_the_next_of_its_series(any_site):
    any_site.page("api.md", "API", section("get_user", "Returns one user.", FOOTER))
    any_site.page("kafka.md", "Kafka", section("Configuration", WREN, "Restart it to apply this."))
    any_site.page("redis.md", "Redis", CROW)
    any_site.publish()
    any_site.page("api.md", "API", section("delete_user", "Deletes a user.", FOOTER))
    any_site.page("kafka.md", "Kafka", prose("kafka"))
    configuration = section("Configuration", GULL, "Restart it to apply this.")
    any_site.page("redis.md", "Redis", f"{CROW}\n\n{configuration}")
    result = any_site.build()
    assert "[anchor-lost] /api/#get_user" in result
    assert "[anchor-lost] /kafka/#configuration" in result
    assert kept_ids(any_site, "/api/") == forwards(any_site, "/kafka/") == {}


@pytest.mark.parametrize("edit", ["", "VERSION=2\n"])
def test_the_next_release_of_a_download_does_not_take_its_url(any_site, edit):
    script = "".join(f"step {number}\n" for number in range(200))
    for name, text in [("install-1.0.sh", script), ("install-2.0.sh", script + edit)]:
        any_site.source("files/install-1.0.sh").unlink(missing_ok=True)
        any_site.write(f"{any_site.content}/files/{name}", text)
        any_site.page("a.md", "Install", f'{WREN} <a href="/files/{name}">It</a>')
        result = any_site.publish()
    assert "[url-lost] /files/install-1.0.sh" in result
    any_site.assert_answers({"/files/install-1.0.sh": 404})


def test_nor_does_the_next_months_file_of_that_name(mkdocs):
    for month, rise in ("2024-december", 0), ("2025-january", 1):
        mkdocs.source("2024-december/prices.csv").unlink(missing_ok=True)
        rows = (f"item{n},{n + rise * (n % 4 == 0)}\n" for n in range(40))
        mkdocs.write(f"docs/{month}/prices.csv", "".join(rows))
        mkdocs.page("a.md", body=f"[It]({month}/prices.csv)")
        result = mkdocs.publish()
    assert "[url-lost] /2024-december/prices.csv" in result


@pytest.mark.parametrize(
    ("old", "new", "says", "answer"),
    [
        ("linux", "macos", "# Sets up the tool on {}.", 404),
        ("scripts", "downloads", "# curl site.example/{}/setup.sh | sh", "/downloads/setup.sh"),
    ],
)
def test_a_download_is_followed_unless_its_subject_changes(mkdocs, old, new, says, answer):
    steps = "".join(f"step {number}\n" for number in range(40))
    for folder in (old, new):
        mkdocs.source(f"{old}/setup.sh").unlink(missing_ok=True)
        mkdocs.write(f"docs/{folder}/setup.sh", f"{says.format(folder)}\n{steps}")
        mkdocs.page("a.md", body=f"[It]({folder}/setup.sh)")
        mkdocs.publish()
    mkdocs.assert_answers({f"/{old}/setup.sh": answer})


def test_a_deleted_pages_section_does_not_go_to_an_old_page_with_its_text(docs, host):
    docs.page("a.md", body=f"{prose('a')}\n\n## Images\n\n{WREN}")
    docs.page("b.md", body=f"{prose('b')}\n\n## Pictures\n\n{WREN}")
    host.deploy(docs, *WHOLE)
    docs.source("a.md").unlink()
    assert "#images ->" not in host.deploy(docs, *WHOLE, code=1)


def test_a_deleted_pages_title_does_not_go_to_its_sibling(mkdocs):
    mkdocs.write("docs/berlin/office.md", f"# Office\n\nIn Berlin. {WREN}")
    mkdocs.publish()
    mkdocs.source("berlin/office.md").unlink()
    mkdocs.write("docs/lisbon/office.md", f"# Office\n\nIn Lisbon. {WREN}")
    result = mkdocs.build(code=1)
    assert "[url-lost] /berlin/office/" in result
    assert "#office ->" not in result
    mkdocs.cli("move", "/berlin/office/", "lisbon/office.md")
    assert "no findings" in mkdocs.build()


@pytest.mark.parametrize(("content", "answer"), [("first", "/b.pdf"), ("unrelated", 404)])
def test_only_the_same_file_gets_the_old_urls_of_a_deleted_one(mkdocs, content, answer):
    for name, data in [("a.pdf", "first"), ("b.pdf", "first"), ("", ""), ("b.pdf", content)]:
        for path in mkdocs.source("").glob("*.pdf"):
            path.unlink()
        if name:
            mkdocs.write(f"docs/{name}", data)
        mkdocs.page("a.md", body=f"[It]({name})" if name else "Text.")
        mkdocs.publish()
    mkdocs.assert_answers({"/a.pdf": answer})
