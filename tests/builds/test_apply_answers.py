"""Answers under `apply`, where a command cannot build the site to see what a URL is."""

import shutil

import pytest
from support.built_sites import Hugo, Sphinx
from support.deploys import PULL_REQUEST, run_printed
from support.sites import prose


@pytest.fixture
def site(tmp_path):
    site = Hugo(tmp_path)
    for name in "abcd":
        site.write(f"content/posts/{name}.md", site.text(f"On {name}", {"Part": prose(name)}))
    site.write("static/old.pdf", "Old prices")
    site.write("content/prices.md", site.text("Prices", {"List": "[All](/old.pdf)"}))
    site.build()
    return site


def test_on_github_a_loss_is_annotated_with_no_file_and_not_in_a_table(site):
    site.delete("posts/a")
    assert "::error title=url-lost::/posts/a/ was" in site.build(env=PULL_REQUEST, code=1)
    assert site.cli("suggest", env=PULL_REQUEST).stdout.startswith("old,new,")


def replace_download(site):
    (site.root / "static/old.pdf").unlink()
    site.write("content/prices.md", site.text("Prices", {"List": "Ask us"}))
    site.write("static/new.pdf", "Prices")


@pytest.mark.parametrize("is_loss_recorded", [False, True])
def test_a_download_is_sent_to_another_file(site, is_loss_recorded):
    replace_download(site)
    if is_loss_recorded:
        assert "url-lost" in site.build()
    site.cli("move", "/old.pdf", "/new.pdf", "--add")
    for text in "Prices", "Later prices":
        site.write("static/new.pdf", text)
        assert "url-lost" not in site.build()
        assert site.read("public/old.pdf") == text


def test_a_file_that_a_redirect_leads_to_is_replaced(site):
    site.source("posts/a.md").unlink()
    site.cli("move", "/posts/a/", "/old.pdf")
    site.build()
    replace_download(site)
    assert "urlhygiene move /old.pdf <new page> --add" in site.build(code=1)
    site.cli("move", "/old.pdf", "/new.pdf", "--add")
    site.build()
    site.assert_answers(dict.fromkeys(["/posts/a/", "/old.pdf"], "/new.pdf"))


@pytest.mark.parametrize("target", ["/LICENSE", "/posts/page/2/", "/old.pdf#page=2"])
def test_a_page_is_sent_to_what_is_no_tracked_page(site, target):
    site.source("posts/a.md").unlink()
    site.write("static/LICENSE", "Free")
    site.build(code=1)
    site.cli("move", "/posts/a/", target)
    for _ in range(2):
        site.build()
        site.assert_answers({"/posts/a/": target})


def test_a_list_sends_on_a_download_whose_loss_no_run_has_recorded(site):
    replace_download(site)
    shutil.rmtree(site.output)
    site.write("list.csv", "old,new\n/old.pdf,/prices/\n")
    site.cli("import", "list.csv")
    assert "url-lost" not in site.build()
    site.assert_answers({"/old.pdf": "/prices/"})


def test_a_list_may_lead_to_a_file_that_the_lock_does_not_name(site):
    site.write("list.csv", "old,new\n/prices.pdf,/old.pdf\n")
    site.cli("import", "list.csv")
    site.build()
    site.assert_answers({"/prices.pdf": "/old.pdf"})


def test_a_list_is_not_placed_on_a_page_that_only_the_output_has(site):
    site.write("public/draft/index.html", "<title>A Draft</title><main>Text</main>")
    site.write("public/index.html", site.read("public/index.html") + '<a href="/draft/">It</a>')
    site.write("list.csv", "old,new\n/old/,/draft/\n")
    site.cli("import", "list.csv", code=1)
    assert "/draft/" not in site.read("urls.lock")


def test_later_pages_are_not_tracked_whatever_hugo_calls_them(site):
    site.write("config.toml", site.read("config.toml") + "paginatePath = 'seite'\n")
    site.build()
    assert (site.output / "posts/seite/2/index.html").exists()
    assert "seite" not in site.lock


def test_a_file_that_is_back_at_its_url_is_live(site):
    site.cli("retire", "/old.pdf")
    site.build()
    assert "LOST" not in site.cli("history", "/old.pdf")
    site.source("posts/a.md").unlink()
    site.cli("move", "/posts/a/", "/old.pdf")
    site.build()
    site.assert_answers({"/posts/a/": "/old.pdf"})


@pytest.mark.parametrize(("tag", "is_loss_recorded"), [("blue", True), ("green", False)])
def test_the_feed_of_a_tag_goes_where_the_tag_is_sent(site, tag, is_loss_recorded):
    def write(name, tag):
        text = site.text(f"On {name}", {"Part": prose(name)}, tags=[tag], date="2024-03-01")
        site.write(f"content/posts/{name}.md", text)

    write("a", "red"), write("b", "blue")
    site.build()
    write("a", tag), write("c", tag)
    if is_loss_recorded:
        assert "/tags/red/index.xml was published" in site.build()
    site.cli("move", "/tags/red/", f"/tags/{tag}/")
    for _ in range(2):
        assert "url-lost" not in site.build()
        site.assert_answers({f"/tags/red/{e}": f"/tags/{tag}/{e}" for e in ("", "index.xml")})


def test_a_feed_is_sent_to_a_new_file_that_is_no_feed(site):
    site.write("config.toml", site.read("config.toml") + "[outputs]\nsection = ['html']\n")
    site.write("static/notice.txt", "No more feeds")
    site.cli("move", "/posts/index.xml", "/notice.txt")
    for _ in range(2):
        site.build()
        site.assert_answers({"/posts/index.xml": "/notice.txt"})


def test_the_feed_of_a_tag_does_not_go_to_that_of_all_tags(site):
    def write(*tags):
        site.write("content/posts/a.md", site.text("On a", {"Part": prose("a")}, tags=list(tags)))

    write("red", "blue")
    site.build()
    write("blue")
    site.cli("move", "/tags/red/", "/tags/")
    assert "/tags/red/index.xml was published" in site.build()


@pytest.mark.parametrize("is_back", [False, True])
def test_a_copy_in_a_kept_folder_goes_with_its_file_unless_that_is_back(site, is_back):
    def link(url):
        site.write("content/posts/a.md", site.text("On a", {"Part": f"{prose('a')} [CV]({url})"}))

    first = site.write("static/old/cv.pdf", "An address")
    link("/old/cv.pdf")
    site.build()
    second = first.rename(site.root / "static/cv.pdf")
    link("/cv.pdf")
    site.build()
    second.rename(first) if is_back else second.unlink()
    (site.output / "cv.pdf").unlink()
    if is_back:
        (site.output / "old/cv.pdf").unlink()  # as `rm -r public/*` does, which spares dot-files
    link("/")
    site.build(clean=False)
    assert (site.output / "old/cv.pdf").exists() == is_back


def test_a_list_of_sources_may_name_a_readme(rendered):
    rendered.page("a.md", "Some Title")
    rendered.build()
    rendered.write("old.yml", "./manual/README.md: /a/\n")
    rendered.cli("import", "old.yml")
    rendered.build()
    rendered.assert_answers({"/manual/": "/a/"})


def test_a_redirect_page_may_leave_out_the_scheme(rendered):
    rendered.page("a.md", "Some Title")
    rendered.generate()
    target = f"{rendered.url.partition(':')[2]}/a/"
    rendered.write("public/old/index.html", f'<meta http-equiv=refresh content="0; url={target}">')
    rendered.apply()
    rendered.build()
    rendered.assert_answers({"/old/": "/a/"})


def test_an_answer_that_names_a_new_file_does_not_hide_the_page_that_moved_there(tmp_path):
    site = Sphinx(tmp_path)
    site.put("issues", "Issues")
    site.put("labels", "Labels", {"Kinds": prose("labels", 20)})
    site.build()
    site.delete("issues"), site.delete("labels")
    site.put("tracker", "Issues", {"Usage": prose("issues"), "Kinds": prose("labels", 20)})
    assert "move /labels.html source/tracker.rst" in site.build(code=1)
    site.cli("move", "/labels.html", "source/tracker.rst")
    site.build()
    site.assert_answers(dict.fromkeys(["/issues.html", "/labels.html"], "/tracker.html"))


def test_the_printed_move_settles_an_unlisted_page_whose_file_has_a_new_url(tmp_path):
    site = Sphinx(tmp_path)
    site.write("source/index.rst", "Home\n====\n\n.. toctree::\n\n   other\n")
    site.put("other", "Other")
    site.write("source/notice.rst", f":orphan:\n\n{site.text('Notice', {'Use': prose('notice')})}")
    site.build()
    site.builder = "dirhtml"
    run_printed(site, site.build(code=1), "move")
    for _ in range(2):
        site.build()
        assert "notice7 " in site.html("/notice.html")
