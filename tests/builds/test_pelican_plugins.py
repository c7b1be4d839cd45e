"""Beside Pelican plugins that write files, or shape URLs and slugs.

Each is a stand-in with the hooks of the real one. Pelican would load an installed one everywhere.
"""

import textwrap

import pytest
from support.sites import prose

MINIFY = """
    def minify(pelican):
        for path in Path(pelican.output_path).rglob("*.html"):
            mark = '<meta name="generator" content="urlhygiene">'
            text = path.read_text().replace(mark, "<meta content=urlhygiene name=generator>")
            path.write_text(text.replace(">\\n<", "><").replace("<head>", ""))
        Path(pelican.output_path, "late.html").write_text("<p>Written last")

    def register():
        signals.finalized.connect(lambda pelican: minify(pelican), weak=False)
    """
REDIRECT = """
    class Stubs(Generator):
        def generate_output(self, writer):
            text = '<meta http-equiv="refresh" content="0;url=/{{ page.url }}">'
            page = self.env.from_string(text)
            for post in self.context["articles"]:
                writer.write_file(f"{post.slug}.htm", page, self.context, page=post)

    def generators(_):
        return Stubs

    def register():
        signals.get_generators.connect(generators)
    """
RELATED = """
    def relate(generator):
        for post in generator.articles:
            names = getattr(post, "related_posts", "").split(",")
            post._content += "".join(f"Also {e.url}" for e in generator.articles if e.slug in names)

    def register():
        signals.article_generator_finalized.connect(relate)
    """
HIERARCHY = """
    def nest(content):
        if type(content) is Page:
            content.override_url = f"about/{content.slug}/"
            content.override_save_as = f"about/{content.slug}/index.html"

    def register():
        signals.content_object_init.connect(nest)
    """
CATEGORIES = """
    def regroup(generator, metadata):
        metadata["category"] = Category("food", generator.settings)

    def register():
        signals.article_generator_context.connect(regroup)
    """
JINJA = """
    def fill_in(generator, metadata):
        metadata["slug"] = metadata["slug"].replace("{{ year }}", "2024")

    def register():
        signals.article_generator_context.connect(fill_in)
    """
_IMPORTS = """
from pathlib import Path
from pelican import signals
from pelican.contents import Page
from pelican.generators import Generator
from pelican.urlwrappers import Category
"""


def use(site, code, name="other", **settings):
    site.write(f"plugins/{name}.py", _IMPORTS + textwrap.dedent(code))
    site.configure(plugins=[name], PLUGIN_PATHS=["plugins"], **settings)


def test_a_minifier_does_not_make_old_pages_pass_for_new_ones(pelican):
    use(pelican, MINIFY)
    pelican.page("b.md", "Birds", prose("b"))
    for title in "Bread", "Loaves", "Rye", "Rye":
        pelican.page("a.md", title, f'{prose("a")} <a href="/late.html">x</a>')
        pelican.build_strictly()
    pelican.assert_answers({"/bread/": "/rye/", "/loaves/": "/rye/"})
    assert "url=../rye/" in pelican.html("/bread/")
    pelican.source("b.md").unlink()
    assert "[url-lost] /birds/" in pelican.build(code=1)


def test_a_redirect_page_for_a_post_is_not_that_post(pelican):
    use(pelican, REDIRECT, CONTENT_REDIRECT_CONFIGURATION=[{"ARTICLE_URL": "{slug}.htm"}])
    pelican.page("a.md", "The Rye Bread", prose("a"))
    pelican.build_strictly()
    pelican.build_strictly()
    assert "/rye-bread/" in pelican.sitemap()
    pelican.assert_answers(dict.fromkeys(("/the-rye-bread/", "/the-rye-bread.htm"), "/rye-bread/"))
    pelican.page("b.md", "A Working Title", prose("b"))
    pelican.build_strictly()
    assert "title.htm" not in pelican.lock


@pytest.mark.parametrize("named", ["the-rye-bread", "rye-bread"])
def test_a_related_post_is_found_by_either_slug(pelican, named):
    use(pelican, RELATED)
    pelican.page("a.md", "The Rye Bread")
    pelican.page("b.md", "Birds", related_posts=named)
    pelican.build_strictly()
    assert "Also rye-bread/" in pelican.html("/birds/")


def test_a_slug_that_a_template_gives_is_the_posts_own(pelican):
    use(pelican, JINJA)
    pelican.page("a.md", "Birds", slug="birds-{{ year }}")
    pelican.build_strictly()
    assert "/birds-2024/" in pelican.sitemap()


@pytest.mark.parametrize(
    ("name", "code", "source", "folder"),
    [("page_hierarchy", HIERARCHY, "pages/a.md", "about"), ("other", CATEGORIES, "a.md", "food")],
)
def test_git_invents_no_url_and_drops_none_where_a_plugin_shapes_them(
    pelican, name, code, source, folder
):
    pattern = {
        "ARTICLE_URL": "{category}/{slug}/",
        "ARTICLE_SAVE_AS": "{category}/{slug}/index.html",
    }
    use(pelican, code, name, **pattern)
    for title in "Bread", "Loaves", "Rye":
        pelican.page(source, title, prose("a"))
        assert "No commit had" not in pelican.publish()
    assert "2 redirects" in pelican.build(env={"CI": "true"})
    pelican.assert_answers({f"/{folder}/{old}/": f"/{folder}/rye/" for old in ("bread", "loaves")})


def test_git_knows_a_subsites_own_url_pattern(pelican):
    pattern = {"ARTICLE_URL": "artikel/{slug}/", "ARTICLE_SAVE_AS": "artikel/{slug}/index.html"}
    pelican.configure(plugins=["i18n_subsites"], I18N_SUBSITES={"de": pattern})
    pelican.page("a.md", "Bread", prose("a"))
    pelican.publish()
    for title in "Brot", "Laib":
        pelican.page("de.md", title, prose("de"), lang="de")
        pelican.commit()
    pelican.build(env={"CI": "true"})
    pelican.assert_answers({"/de/artikel/brot/": "/de/artikel/laib/", "/de/brot/": 404})
    pelican.commit()
    pelican.page("b.md", "Birds", prose("b"))
    pelican.commit()
    pelican.build(env={"CI": "true"})  # the main site's draft of the German post is no moved page
