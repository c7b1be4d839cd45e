"""`check` on any generator's output, its formats, and the baseline."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from support.sites import URL, environment

BASE = f"{URL}/sub"


def page(url, body="", head=None):
    head = f'<link rel="canonical" href="{BASE}{url}">' if head is None else head
    return f"<!doctype html><html><head>{head}</head>\n<body>{body}</body></html>"


@pytest.fixture
def public(folder):
    folder.write("public/index.html", page("/", '<a href="/sub/a,b%0A::error::x">'))
    folder.write("public/a.html", page("/a.html", '<a href="#x">'))
    return folder


def test_a_folder_is_checked_without_loading_what_follows_changes(public):
    command = [sys.executable, "-X", "importtime", "-m", "urlhygiene", "check", "public"]
    loaded = subprocess.run(command, cwd=public.root, capture_output=True, text=True).stderr
    assert "urlhygiene.html.scan" in loaded
    assert "urlhygiene.past" not in loaded


def test_formats_and_exit_status(public):
    broken, anchor = public.findings("public")
    assert broken | {"message": ""} == {
        "rule": "link-broken",
        "severity": "error",
        "url": "/",
        "source": "public/index.html",
        "line": 2,
        "message": "",
    }
    run = json.loads(public.cli("check", "public", "--format", "sarif", code=1).stdout)["runs"][0]
    assert [(r["ruleId"], r["level"]) for r in run["results"]] == [
        *[("link-broken", "error"), ("link-anchor", "warning")]
    ]
    assert run["results"][1]["message"]["text"] == anchor["message"]
    first, _ = public.cli("check", "public", "--format", "github", code=1).stdout.splitlines()
    assert first.startswith(
        "::error file=public/index.html,line=2,title=link-broken::public/index.html:2: "
        "the link /a,b%25"
    )
    public.cli("check", "public", "--fail-on", "never")
    public.write("urlhygiene.yml", "rules:\n  link-broken: off\n")
    public.cli("check", "public")
    public.cli("check", "public", "--fail-on", "warning", code=1)
    assert "holds no HTML file" in public.cli("check", public.write("empty/x", "").parent, code=2)


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_it_declines(public, no_colour):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "urlhygiene", "check", "public"]
    env = environment(NO_COLOR=no_colour)
    subprocess.run(command, cwd=public.root, env=env, stdout=theirs, stderr=theirs)
    shown = os.read(ours, 2**16).decode()
    os.close(ours), os.close(theirs)
    assert "Reading pages" in shown
    assert ("\x1b[31m" in shown) == (not no_colour)


def test_a_templates_fault_is_reported_once_and_long_lists_are_cut(mkdocs):
    mkdocs.configure(extra_css=["missing.css"])
    mkdocs.page("a.md", body="".join(f'<a href="/x{n}/">x</a>\n' for n in range(60)))
    mkdocs.page("b.md", body='<a href="/quiet/">x</a>', urlhygiene_ignore="link-broken, url-lenght")
    result = mkdocs.build(code=1)
    assert (
        "(template): error [link-broken] the stylesheet /missing.css has no target. On 3" in result
    )
    assert result.text.count("missing.css") == 1
    assert "... and 11 more [link-broken]" in result
    assert "names url-lenght, which is no rule.\n  Did you mean url-length?" in result
    before = mkdocs.snapshot()
    everything = mkdocs.cli("check", "--all", code=1)
    assert "docs/a.md:60: error [link-broken] the link /x59/" in everything
    assert "/quiet/" not in everything
    assert mkdocs.snapshot() == before


def test_a_baseline_survives_edits_and_moves_but_not_new_faults(site):
    faults = '<a href="missing/">x</a> <a href="/target-page/#none">y</a>'
    site.page("a.md", "Old Faults", faults)
    site.page("t.md", "Target Page")
    assert "Commit urls.baseline" in site.cli("baseline")
    site.build_strictly()
    site.source("a.md").unlink()
    site.page("moved/a.md", "Still Faulty", f"A new line.\n\n{faults}")
    site.page("t.md", "Target Moved")
    assert "in the baseline" in site.build_strictly()
    site.page("t.md", "Target Moved", '<a href="missing/">x</a>')
    assert f"{site.content}/t.md:" in site.build(code=1)


def test_mending_one_of_a_folders_accepted_links_leaves_the_others_accepted(folder):
    for name in "abcde":
        link = '<a href="/dead/">x</a>' if name in "abc" else ""
        folder.write(f"out/{name}/index.html", f"<title>{name}</title>{link}")
    folder.cli("baseline", "out")
    folder.write("out/a/index.html", "<title>a</title>")
    assert "no findings" in folder.cli("check", "out")


def test_a_lost_url_cannot_be_accepted(mkdocs):
    mkdocs.page("a.md")
    mkdocs.build()
    mkdocs.source("a.md").unlink()
    assert "cannot be accepted" in mkdocs.cli("baseline", code=1)
    mkdocs.write("urls.baseline", mkdocs.read("urls.baseline") + "url-lost /a/ -\n")
    assert "[url-lost]" in mkdocs.build(code=1)


def test_baseline_format_1_opens_however_it_was_saved(public):
    released = (Path(__file__).parents[1] / "cases/format-1.baseline").read_text()
    public.cli("baseline", "public")
    assert public.read("urls.baseline") == released
    public.write(
        "urls.baseline", released.replace("\n", "\r\n\r\n").replace("\t", " ").encode("utf-16")
    )
    assert "no findings (2 in the baseline)" in public.cli("check", "public")
    public.write("urls.baseline", released + "link-brokn / x\n")
    assert "urls.baseline:5: a line needs a rule" in public.cli("check", "public", code=2)


def test_a_sitemaps_index_leads_to_no_file_outside_the_folder(folder):
    url = "https://site.example"
    folder.write("x.xml", f"<urlset><url><loc>{url}/outside/</loc></url></urlset>")
    part = f"<sitemap><loc>{url}/../x.xml</loc></sitemap>"
    folder.write("out/sitemap.xml", f"<sitemapindex>{part}</sitemapindex>")
    folder.write("out/index.html", "<title>Home</title>")
    result = folder.cli("check", "out", "--site-url", url, code=1)
    assert "lists /../x.xml" in result
    assert "/outside/" not in result


def test_a_fragment_on_the_404_page_is_not_checked(folder):
    for name in ("index", "404"):
        folder.write(f"site/{name}.html", '<title>T</title><a href="#content">Skip</a>')
    found = [each["url"] for each in folder.findings("site") if each["rule"] == "link-anchor"]
    assert found == ["/"]
