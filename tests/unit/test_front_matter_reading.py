import pytest
from mkdocs.utils import meta

from urlhygiene.site import front_matter


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("---\nA: 1.10\nb: No\n---\n\n    code\n", ({"a": "1.10", "b": "No"}, "\n    code\n")),
        ("---\r\na: 404\r\n...\r\nText", ({"a": "404"}, "Text")),
        ("---\ncontent: a\nhandler: b\n---", ({"content": "a", "handler": "b"}, "")),
        ("---\na: b\n---\n---\nc: d\n---\n", ({"a": "b"}, "---\nc: d\n---\n")),
        ("---\n---\nText", ({}, "Text")),
        ("\n---\na: b\n---\n", None),
        ("----\na: b\n----\n", None),
        ("---\na: b\n", None),
        ('{\n"a": "b"\n}\n', None),
    ],
)
def test_fields_and_body_stay_as_typed(text, found):
    assert front_matter.read(text) == found


@pytest.mark.parametrize("text", ["---\na: b\n---", "---\n---\na: b\n---\n", "---\na: b\n...\nc"])
def test_a_generator_decides_where_the_block_ends(text):
    body, fields = meta.get_data(text)
    assert (front_matter.read(text, boundary=meta.YAML_RE) or ({}, text)) == (fields, body)


def test_invalid_yaml_is_an_error_but_still_gives_a_title():
    text = "---\ntitle: A: b\n---\n"
    with pytest.raises(front_matter.InvalidYamlError, match="in line 2"):
        front_matter.read(text)
    assert front_matter.title_of(text) == "A: b"


@pytest.mark.parametrize(
    ("typed", "aliases"),
    [
        ("2019/a.html,2019/b.html", ("/2019/a.html", "/2019/b.html")),
        ("old/a/,old/b/", ("/old/a/", "/old/b/")),
        ("/eat,pray,love/", ("/eat,pray,love/",)),
    ],
)
def test_commas_part_aliases_unless_they_are_inside_one(typed, aliases):
    assert front_matter.interpret({"alias": typed}).aliases == aliases
