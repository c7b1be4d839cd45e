"""What only a laptop had is not published, and is no loss."""

import re
import shutil

import pytest
from support.built_sites import Hugo
from support.deploys import CI, WHOLE, run_printed
from support.sites import prose

TOC = {"MARKDOWN": {"extension_configs": {"markdown.extensions.toc": {}}}}
FRENCH = {"ARTICLE_LANG_URL": "fr/{slug}/", "ARTICLE_LANG_SAVE_AS": "fr/{slug}/index.html"}
DEPTHS = pytest.mark.parametrize("options", [("--depth", "1"), WHOLE], ids=["1", "whole"])


@pytest.fixture
def adopted(site, host):
    site.configure(url=host.url, **(TOC if site.generator == "pelican" else {}))
    site.page("old.md", "Old Page", prose("old"))
    site.build()
    host.deploy(site)
    return site


def public_files_with(word, site):
    files = (path for path in site.output.rglob("*") if path.is_file())
    return [p for p in files if word in str(p).lower() or word.encode() in p.read_bytes().lower()]


def write(site, title):
    site.page("a.md", title, f"# {title}\n\n{prose('a')}\n\n## Steps\n\n{prose('steps')}")


@DEPTHS
@pytest.mark.parametrize("is_built_again", [False, True])
def test_a_working_title_is_in_no_file_that_ci_publishes(adopted, host, options, is_built_again):
    write(adopted, "Acquiring Initech")
    adopted.build()
    write(adopted, "Company News")
    if is_built_again:
        assert "No commit had /acquiring-initech/" in adopted.build()
        adopted.assert_answers({"/acquiring-initech/": "/company-news/"})
    for title in ("Company News", "Later News"):
        write(adopted, title)
        assert "initech" not in host.deploy(adopted, *options).text.lower()
        assert public_files_with("initech", host.last) == []
    host.last.assert_answers({"/company-news/": "/later-news/"})


def test_nor_where_the_site_cannot_be_read(adopted, host):
    host.outage = 403, {}, b""
    for title in ("Acquiring Initech", "Company News"):
        write(adopted, title)
        adopted.build()
    adopted.commit()
    assert "No commit had" not in adopted.build()
    host.deploy(adopted)
    assert public_files_with("initech", host.last) == []
    assert "is up to date" in host.checkout(adopted, "--depth", "1").cli("lock", env=CI)


@pytest.mark.parametrize("why", ["hidden", "a translation"])
def test_a_url_that_its_source_alone_does_not_give_is_committed_too(pelican, host, why):
    pelican.configure(url=host.url, **FRENCH)
    host.outage = 403, {}, b""
    pelican.page("en.md", "The Lord of the Rings", prose("en"))
    pelican.publish()
    title, fields = (
        ("The Lord of the Rings", {"lang": "fr"}) if why != "hidden" else ("The Best Ring", {})
    )
    pelican.page("a.md", title, prose("a"), **fields)
    pelican.build()
    url = "/fr/lord-rings/" if fields else "/best-ring/"
    pelican.page("a.md", title, prose("a"), **fields or {"status": "hidden"})
    pelican.build()
    host.deploy(pelican, *WHOLE)
    assert host.file(url).exists()
    pelican.source("a.md").unlink()
    assert f"[url-lost] {url}" in host.deploy(pelican, *WHOLE, code=1)


@pytest.mark.parametrize("how", ["deployed", "said"])
def test_a_url_that_a_laptop_has_published_stays(adopted, host, how):
    write(adopted, "Acquiring Initech")
    adopted.build()
    if how == "deployed":
        host.upload(adopted)
    write(adopted, "Company News")
    result = adopted.build()
    if how == "said":
        run_printed(adopted, result, "move")
    host.deploy(adopted)
    host.last.assert_answers({"/acquiring-initech/": "/company-news/"})


@DEPTHS
@pytest.mark.parametrize("outage", [None, (403, {}, b"")], ids=["public", "private"])
def test_work_that_was_committed_is_published_like_any_other(adopted, host, options, outage):
    host.outage = outage
    write(adopted, "First Title")
    adopted.build()
    host.deploy(adopted, *options)
    adopted.source("a.md").unlink()
    assert "[url-lost] /first-title/" in host.deploy(adopted, *options, code=1)
    write(adopted, "Second Title")
    assert "No commit had" not in adopted.build()
    host.deploy(adopted, *options)
    host.last.assert_answers({"/first-title/": "/second-title/"})
    assert 'id="first-title"' in host.last.html("/second-title/")


def test_nor_does_a_hidden_page_pass_for_unpublished(docs, host):
    docs.build()
    host.deploy(docs)
    docs.page("a.md", "Hidden Page", noindex=True)
    docs.build()
    host.deploy(docs)
    docs.source("a.md").unlink()
    assert "[url-lost] /a/" in host.deploy(docs, code=1)


@DEPTHS
def test_a_page_that_was_never_committed_is_no_loss(adopted, host, options):
    adopted.page("wip.md", "Acquiring Initech", prose("wip"), tags="initech")
    adopted.build()
    adopted.git("commit", "-qam", "The lock alone")
    for env in (CI, {}):
        clone = host.checkout(adopted, *(options if env else ()))
        clone.build_strictly(env=env)
        assert public_files_with("initech", clone) == []
    clone.commit()
    assert "initech" not in clone.build_strictly()
    adopted.source("wip.md").unlink()
    assert "counts as never published" in adopted.build_strictly()


@DEPTHS
def test_nor_is_one_that_git_ignores(adopted, host, options):
    adopted.write(".git/info/exclude", "wip.md\n")
    adopted.page("wip.md", "Acquiring Initech", prose("wip"))
    for number in range(2):
        adopted.page(f"{number}.md", f"News {number}", prose(f"news{number}"))
        adopted.build()
        host.deploy(adopted, *options)
        assert public_files_with("initech", host.last) == []


def test_an_ignored_page_that_was_deployed_is_lost_like_any_other(adopted, host):
    adopted.write(".git/info/exclude", "api.md\n")
    adopted.page("api.md", "Generated Reference", prose("api"))
    adopted.publish()
    clone = host.checkout(adopted)
    clone.page("api.md", "Generated Reference", prose("api"))
    clone.build(env=CI)
    host.upload(clone)
    assert "/generated-reference/" in host.checkout(adopted).build(env=CI, code=1)


def test_a_hook_sees_what_is_being_committed(adopted, host):
    adopted.write(".git/hooks/pre-commit", "#!/bin/sh\nurlhygiene lock && git add urls.*\n").chmod(
        0o755
    )
    adopted.page("wip.md", "Acquiring Initech", prose("wip"), tags="initech")
    adopted.build()
    adopted.page("a.md", "Company News", prose("a"))
    adopted.git("add", adopted.source("a.md"))
    adopted.git("commit", "-qm", "News")
    clone = host.checkout(adopted, "--depth", "1")
    assert "/company-news/" in clone.lock
    assert "initech" not in clone.lock + clone.read("urls.snapshot").lower()
    host.outage = 403, {}, b""
    clone.build_strictly(env={**CI, "URLHYGIENE_LOCKED": "1"})


@DEPTHS
@pytest.mark.parametrize("is_committed", [False, True])
def test_the_working_title_of_a_scheduled_post(pelican, host, options, is_committed):
    def deploy():
        host.deploy(pelican, *options, arguments=("-s", "publishconf.py"))

    pelican.configure(url=None)
    more = f"SITEURL = {host.url!r}\nWITH_FUTURE_DATES = False\nDRAFT_SAVE_AS = ''\n"
    pelican.write("publishconf.py", pelican.read("pelicanconf.py") + more)
    pelican.page("old.md", "Old Page", prose("old"))
    pelican.build()
    deploy()
    for title in ("Acquiring Initech", "Company News"):
        pelican.page("a.md", title, prose("a"), date="2999-01-01")
        pelican.build()
        if is_committed:
            deploy()
    pelican.page("a.md", "Company News", prose("a"), date="2024-06-01")
    deploy()
    host.last.assert_answers({"/company-news/": 200})
    assert public_files_with("initech", host.last) == []


class Quickstart:
    """A blog with a config for each purpose, which is deployed from the laptop."""

    def __init__(self, site, more=""):
        self.site = site
        site.configure(url=None)
        public = "SITEURL = 'https://blog.example'\nFEED_ALL_ATOM = 'feed.xml'\n"
        public += "DELETE_OUTPUT_DIRECTORY = True\nDRAFT_SAVE_AS = ''\n"
        site.write("publishconf.py", site.read("pelicanconf.py") + public + more)
        site.page("old.md", "Old Page", prose("old"))
        site.build()
        site.commit()

    def publish(self, **options):
        return self.site.build("-s", "publishconf.py", **options)

    def feed_ids(self):
        return re.findall("<id>(tag:.*?)</id>", (self.site.output / "feed.xml").read_text())


def test_posts_that_start_from_one_stub_get_their_own_feed_ids(pelican):
    blog = Quickstart(pelican)
    for name in ("wren", "gull"):
        for title in ("Untitled", name):
            pelican.page(f"{name}.md", title, prose(name))
            pelican.build()
        pelican.commit()
        blog.publish()
        assert public_files_with("untitled", pelican) == []
    assert len(set(blog.feed_ids())) == 3
    pelican.commit()
    assert "back from git" not in pelican.build()
    assert pelican.git("status", "--short", "urls.lock").stdout == ""


def test_what_the_config_for_publishing_has_built_counts_as_published(pelican):
    blog = Quickstart(pelican)
    pelican.page("a.md", "Company News", prose("a"))
    pelican.build()
    blog.publish()
    pelican.source("a.md").unlink()
    assert "[url-lost] /company-news/" in pelican.build(code=1)


@pytest.mark.parametrize(
    "setting",
    [
        "WITH_FUTURE_DATES = False",
        "ARTICLE_EXCLUDES = ['wip']",
        "DEFAULT_METADATA = {'status': 'draft'}",
    ],
)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_post_that_only_the_config_for_development_shows(pelican, setting, is_deleted):
    blog = Quickstart(pelican, f"{setting}\n")
    pelican.page("old.md", "Old Page", prose("old"), status="published")
    blog.publish()
    for title in ("Acquiring Initech", "Initech Is Ours"):
        pelican.page("wip/a.md", title, prose("a"), date="2999-01-01", tags="initech")
        pelican.build_strictly()
        pelican.commit()
        before = pelican.lock
        assert "Held back" in blog.publish()
        assert public_files_with("initech", pelican) == []
        assert pelican.lock == before
    if is_deleted:
        pelican.source("wip/a.md").unlink()
    else:
        pelican.page("wip/a.md", "Company News", prose("a"), date="2999-01-01")
        pelican.publish()
        pelican.rename("wip/a.md", "a.md")
        pelican.page("a.md", "Company News", prose("a"), status="published")
    pelican.build_strictly()
    pelican.commit()
    blog.publish()
    assert public_files_with("initech", pelican) == []


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_held_post_that_a_commit_has_released_is_published(pelican, is_deleted):
    Quickstart(pelican, "ARTICLE_EXCLUDES = ['wip']\n")
    pelican.page("wip/a.md", "Company News", prose("a"))
    pelican.publish()
    pelican.rename("wip/a.md", "a.md")
    pelican.commit()
    pelican.page("a.md", "Later News", prose("a"))
    if is_deleted:
        pelican.source("a.md").unlink()
    result = pelican.build("-s", "publishconf.py", code=int(is_deleted))
    assert ("[url-lost] " if is_deleted else "") + "/company-news/ " in result


@pytest.mark.parametrize("previews", [(), ("Acquiring Initech",), ("Company News",)])
@pytest.mark.parametrize("drafts", ["", "drafts/{slug}.html"])
def test_a_post_that_is_retitled_before_its_date(pelican, previews, drafts):
    blog = Quickstart(pelican, f"WITH_FUTURE_DATES = False\nDRAFT_SAVE_AS = {drafts!r}\n")
    for title in ("Acquiring Initech", "Company News"):
        pelican.page("a.md", title, prose("a"), date="2999-01-01", tags=title)
        pelican.commit()
        if title in previews:
            pelican.publish()
        blog.publish()
    pelican.page("a.md", "Company News", prose("a"), date="2024-06-01", tags="Company News")
    pelican.commit()
    assert "no findings" in blog.publish()
    assert public_files_with("initech", pelican) == []
    assert "drafts" not in "".join(blog.feed_ids())


@pytest.mark.parametrize(("day", "was_live"), [("2024-05-01", False), ("2024-07-01", True)])
def test_git_shows_whether_a_title_outlasted_its_posts_date(pelican, day, was_live):
    pelican.configure(WITH_FUTURE_DATES=False)
    pelican.page("old.md", "Old Page", prose("old"), date="2020-01-01")
    pelican.publish()
    for title, when in ("Acquiring Initech", "2024-04-01"), ("Company News", day):
        pelican.page("a.md", title, prose("a"), date="2024-06-01")
        pelican.commit(date=f"{when}T12:00:00Z")
    pelican.build()
    assert bool(public_files_with("initech", pelican)) == was_live


@pytest.mark.parametrize("was_live", ["", "by its date", "by the config"])
def test_the_config_for_development_reads_git_as_that_for_publishing_did(pelican, was_live):
    blog = Quickstart(pelican, f"WITH_FUTURE_DATES = {was_live == 'by the config'}\n")
    first = "2024-01-01" if was_live == "by its date" else "2999-01-01"
    for title, date in ("Acquiring Initech", first), ("Company News", "2999-01-01"):
        pelican.page("a.md", title, prose("a"), date=date)
        pelican.commit()
    pelican.write("publishconf.py", pelican.read("publishconf.py") + "WITH_FUTURE_DATES = False\n")
    pelican.publish()
    pelican.page("a.md", "Company News", prose("a"), date="2024-06-01")
    pelican.cli("recover")
    blog.publish()
    assert bool(public_files_with("initech", pelican)) == bool(was_live)


def test_a_new_version_starts_without_a_working_title(mkdocs):
    mkdocs.publish()
    for title in ("Acquiring Initech", "Company News"):
        write(mkdocs, title)
        mkdocs.build()
    mkdocs.commit()
    mkdocs.build(env={**CI, "MIKE_DOCS_VERSION": "1.1", "URLHYGIENE_DEPLOY": "no"})
    assert public_files_with("initech", mkdocs) == []


def test_a_trial_of_the_config_for_publishing_is_not_deployed_by_ci(pelican, host):
    blog = Quickstart(pelican, f"SITEURL = {host.url!r}\n")
    host.deploy(pelican, arguments=("-s", "publishconf.py"))
    for title in ("Acquiring Initech", "Company News"):
        pelican.page("a.md", title, prose("a"))
        blog.publish()
    host.deploy(pelican, arguments=("-s", "publishconf.py"))
    assert public_files_with("initech", host.last) == []


def test_a_live_post_that_is_given_a_future_date_is_lost(pelican, host):
    pelican.configure(url=host.url, WITH_FUTURE_DATES=False)
    pelican.page("old.md", "Old Page", prose("old"))
    pelican.page("a.md", "Company News", prose("a"))
    pelican.build()
    host.deploy(pelican)
    pelican.page("a.md", "Company News", prose("a"), date="2999-01-01")
    assert "[url-lost] /company-news/" in host.deploy(pelican, code=1)


@DEPTHS
@pytest.mark.parametrize("is_built_again", [False, True])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_old_url_that_a_working_name_took_goes_back(
    adopted, host, options, is_built_again, is_deleted
):
    adopted.page("old.md", "Books", prose("old"))
    adopted.build()
    host.deploy(adopted, *options)
    adopted.page("old-page.md", "Old Page", prose("new"))
    assert "/old-page/ belonged to" in adopted.build()
    adopted.source("old-page.md").unlink()
    if not is_deleted:
        adopted.page("films.md", "Films", prose("new"))
    if is_built_again:
        adopted.build()
        adopted.assert_answers({"/old-page/": "/books/"})
    host.deploy(adopted, *options)
    host.last.assert_answers({"/old-page/": "/books/"})


def test_the_name_of_a_drafts_file_is_not_published(pelican):
    pelican.page("old.md", "Old Page", prose("old"))
    pelican.publish()
    for name, status in ("initech", "draft"), ("letter", "published"):
        pelican.source("initech.pdf").unlink(missing_ok=True)
        pelican.source(f"{name}.pdf").write_text("An offer")
        pelican.page("a.md", "News", f"[It]({{attach}}{name}.pdf)", status=status)
        shutil.rmtree(pelican.output)
        pelican.build()
    assert public_files_with("initech", pelican) == []


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_working_tag_or_category(pelican, host, is_committed):
    pelican.configure(url=host.url)
    pelican.page("old.md", "Old Page", prose("old"))
    pelican.build()
    host.deploy(pelican)
    host.outage = 403, {}, b""
    for name in ("Initech", "Deals"):
        pelican.page("a.md", "Some Post", prose("a"), tags=name, category=name)
        pelican.build_strictly()
        if is_committed:
            pelican.page("a.md", "Some Post", prose("a", 61), tags=name, category=name)
            pelican.commit()
    host.deploy(pelican)
    assert bool(public_files_with("initech", host.last)) == is_committed


def test_a_linked_source_is_not_taken_for_uncommitted_work(mkdocs, tmp_path):
    mkdocs.publish()
    mkdocs.source("about.md").symlink_to("../README.md")
    for title in ("Read Me", "Overview"):
        mkdocs.write("README.md", f"---\ntitle: {title}\n---\n{prose('r')}")
        assert "No commit had" not in mkdocs.publish()
    mkdocs.clone(tmp_path / "ci")
    mkdocs.build(env=CI)
    mkdocs.assert_answers({"/read-me/": "/overview/"})


def test_a_mark_that_a_revert_brings_back_does_not_count(mkdocs):
    mkdocs.publish()
    mkdocs.page("a.md", body=prose("a"))
    mkdocs.publish()
    mkdocs.source("a.md").unlink()
    mkdocs.cli("retire", "/a/")
    mkdocs.page("b.md", body=prose("b"))
    mkdocs.publish()
    mkdocs.configure(use_directory_urls=False)
    mkdocs.publish()
    for name in "cd":
        mkdocs.page(f"{name}.md", body=prose(name))
        mkdocs.publish()
    mkdocs.git("checkout", "HEAD~4", "--", "docs/a.md", "urls.snapshot")
    mkdocs.write("urls.lock", mkdocs.lock.replace("\tgone\tleft", ""))
    mkdocs.commit()
    mkdocs.build(env=CI)
    with mkdocs.hosts() as (nginx, _):
        assert nginx.get("/a/").location == "/a.html"


@DEPTHS
def test_a_url_that_was_committed_on_another_branch_counts_as_published(adopted, host, options):
    host.outage = 401, {}, b""
    adopted.git("checkout", "-qb", "production")
    for title in ("First Title", "Second Title"):
        write(adopted, title)
        adopted.build()
        host.deploy(adopted, *options)
    host.deploy(adopted, *options)
    assert host.text_at("/first-title/") == host.text_at("/second-title/")


@pytest.fixture
def hugo(tmp_path, host):
    """A blog that `apply` keeps, with a new post that only a laptop has built."""
    site = Hugo(tmp_path / "project")
    site.write("config.toml", f"baseURL = '{host.url}/'\ntitle = 'Site'\n")
    site.write(".gitignore", "public/\nnginx-redirects/\n.cache/\n.hugo_build.lock\n")
    site.git("init", "-q", "-b", "main")
    site.put("posts/old", "Old")
    site.build()
    host.deploy(site)
    site.write(
        "content/posts/initech.md", site.text("News", {"Part": prose("a")}, tags=["initech"])
    )
    site.build()
    return site


def rename_the_post(hugo):
    hugo.delete("posts/initech")
    hugo.write("content/posts/news.md", hugo.text("News", {"Part": prose("a")}, tags=["deals"]))
    hugo.build()


@DEPTHS
def test_under_apply_a_working_name_is_in_no_file_that_ci_publishes(hugo, host, options):
    rename_the_post(hugo)
    for _ in range(2):
        host.deploy(hugo, *options)
        assert public_files_with("initech", host.last) == []
        hugo.build()


@pytest.mark.parametrize("how", ["by hand", "by CI"])
def test_under_apply_a_name_that_was_deployed_stays(hugo, host, how):
    host.upload(hugo) if how == "by hand" else host.deploy(hugo)
    rename_the_post(hugo)
    for _ in range(2):
        host.deploy(hugo)
        assert "a7 " in host.text_at("/posts/initech/")
        assert "/posts/initech/</guid>" in host.file("/index.xml").read_text()


def test_under_apply_a_working_heading_and_a_bundles_files_stay_out_too(hugo, host):
    hugo.delete("posts/initech")
    hugo.cli("forget", "/posts/initech/", "/tags/initech/", "/tags/initech/index.xml")
    for name in ("globex", "deal"):
        shutil.rmtree(hugo.source("posts/globex"), ignore_errors=True)
        body = f"{prose('deal')} [Plan](plan.pdf)"
        hugo.write(f"content/posts/{name}/index.md", hugo.text("Deal", {f"On {name}": body}))
        hugo.write(f"content/posts/{name}/plan.pdf", "%PDF plan")
        hugo.build()
    for _ in range(2):
        host.deploy(hugo)
        assert public_files_with("globex", host.last) == []
        assert "none wrong" in hugo.cli("verify", host.url)


def test_under_apply_a_leftover_in_a_committed_lock_is_no_loss(hugo, host):
    hugo.delete("posts/initech")
    hugo.build(clean=False)
    host.deploy(hugo)
    assert not host.file("/posts/initech/").exists()


def test_under_apply_an_unlisted_url_that_ci_deployed_stays(hugo, host):
    layout = hugo.read("layouts/_default/single.html")
    robots = '{{ if .Params.noindex }}<meta name="robots" content="noindex">{{ end }}</head>'
    hugo.write("layouts/_default/single.html", layout.replace("</head>", robots))
    hugo.publish()
    hugo.write("content/beta.md", hugo.text("Beta", {"Part": prose("beta")}, noindex=True))
    hugo.build()
    hugo.git("stash", "-q", "--", "urls.lock", "urls.snapshot")
    host.deploy(hugo)
    hugo.git("stash", "pop", "-q")
    hugo.delete("beta")
    hugo.write("content/feature.md", hugo.text("Beta", {"Part": prose("beta")}))
    hugo.build()
    host.deploy(hugo)
    assert "beta7 " in host.text_at("/beta/")
