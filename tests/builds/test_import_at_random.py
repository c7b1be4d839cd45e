"""Whatever is imported, the next build passes and a second import changes nothing."""

import random
from itertools import product

import pytest

PATHS = [
    *("/", "/new-page/", "/new-page", "/new/", "/New-Page/", "/later/", "/file.html", "/file"),
    *("/a", "/a/", "/a/index.html", "/b/", "/c.html", "/set/", "/v1/new-page/", "/v1/x", "/alias/"),
]
QUERIES = ["", "", "", "?x=1", "?utm_source=x&x=1"]
SOURCES = ["docs/new.md", "docs/later.md", "docs/none.md", "docs/other.md"]


def url(chance):
    return chance.choice(PATHS) + chance.choice(QUERIES)


def table(chance):
    def row():
        others = ["", "gone", "https://x.example/", "/../x", chance.choice(SOURCES)]
        new = chance.choice([url(chance), url(chance), chance.choice(others)])
        return f"{url(chance)}{chance.choice(['#part', *[''] * 9])},{new}"

    return ["Old,New", *(row() for _ in range(25))]


def htaccess(chance):
    def target():
        return chance.choice([url(chance), url(chance), "https://x.example/", "/../x"])

    return [f"Redirect 301 {url(chance)} {target()}" for _ in range(25)]


def bare_list(chance):
    return [chance.choice(["", "/2019", "/tag", "/v1"]) + url(chance) for _ in range(25)]


def history(chance):
    def line():
        source = chance.choice(SOURCES)
        notes = [f"{source} alias", f"{source} gone", f"- to={source}", f"- to={url(chance)}"]
        return f"{url(chance)} {chance.choice([source, *notes])}"

    return ["# urlhygiene history, format 2", *(line() for _ in range(12))]


@pytest.mark.parametrize(
    ("make", "seed"),
    [*product([table, history], range(6)), *product([htaccess, bare_list], (0, 1))],
)
def test_no_import_fails_the_next_build(mkdocs, make, seed):
    chance = random.Random(seed)
    mkdocs.configure({"redirects": {"/set/": "/new/", "/v1/*": "/*"}})
    mkdocs.page("new.md", "The New Page", aliases=["/alias/"])
    mkdocs.write("docs/file.html", "<p>Copied.</p>")
    if seed % 3:
        mkdocs.build()
    mkdocs.page("later.md", "A Later Page")
    for _ in range(2):
        mkdocs.write("list", "\n".join(make(chance)))
        assert mkdocs.cli("import", "list", code=None).code in (0, 1)
        assert "Imported 0 URLs" in mkdocs.cli("import", "list", code=None)
        mkdocs.build()
