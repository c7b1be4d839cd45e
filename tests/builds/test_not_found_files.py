"""What a build writes for the 404 page."""

import gzip
import random
import re
from importlib.resources import files

from support.built_sites import Html
from support.sites import URL
from support.tools import REPOSITORY

from urlhygiene.slugs.fillers import FILLERS

FOLDER = "urlhygiene-scripts"


def test_the_setting_turns_it_off(mkdocs):
    mkdocs.build()
    assert (mkdocs.output / FOLDER).is_dir()
    mkdocs.configure({"not_found": False})
    mkdocs.build("--dirty")
    assert not (mkdocs.output / FOLDER).exists()
    assert FOLDER not in (mkdocs.output / "404.html").read_text()


def test_a_site_with_no_404_page_gets_none(pelican):
    pelican.page("a.md", "A Post")
    pelican.build()
    assert not any((pelican.output / name).exists() for name in (FOLDER, "404.html"))


def test_a_page_that_was_not_rebuilt_gets_no_second_script(mkdocs):
    mkdocs.configure(use_directory_urls=False)
    mkdocs.page("404.md", "Lost")
    mkdocs.build()
    mkdocs.build("--dirty")
    assert (mkdocs.output / "404.html").read_text().count(FOLDER) == 1


def test_a_copy_of_the_home_page_is_no_404_page(tmp_path):
    site = Html(tmp_path)
    site.write("pages/404.html", site.read("pages/index.html"))
    site.build()
    assert not (site.output / FOLDER).exists()


def test_each_language_with_fillers_has_words():
    script = files("urlhygiene.visitors").joinpath("scripts/words.js").read_text()
    assert set(re.findall(r"^  (\w+):", script, re.MULTILINE)) == set(FILLERS)


def test_the_index_of_2000_pages_that_have_all_moved_is_small(tmp_path):
    site, chance = Html(tmp_path), random.Random(1)
    manual = "".join(each.read_text() for each in sorted((REPOSITORY / "docs").glob("*.md")))
    words = sorted(set(re.findall(r"\b[a-z]{4,}\b", manual)))
    titles = {}
    for _ in range(2000):
        title = chance.sample(words, 6)
        titles["/".join([*chance.sample(words[:30], 2), "-".join(title[:4])])] = " ".join(title)
    for path, title in titles.items():
        site.write(f"public/{path}/index.html", site.text(title, {}))
    site.write("public/404.html", site.text("Not found", {}))
    site.write("public/index.html", site.text("Home", {}))
    rules = "".join(f"  /old/{path}/: /{path}/\n" for path in titles)
    site.write("urlhygiene.yml", f"hosts: [nginx]\nfail_on: never\nredirects:\n{rules}")
    site.cli("apply", "public", "--site-url", URL)
    index = (site.output / FOLDER / "pages.json").read_bytes()
    assert all(title.encode() in index for title in titles.values())
    assert len(gzip.compress(index, 6)) < 100_000
