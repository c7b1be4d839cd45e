"""Our parsers take any text, and keep what was typed."""

from hypothesis import given
from hypothesis import strategies as st

from urlhygiene.errors import UserError
from urlhygiene.importing.lists import read_text
from urlhygiene.importing.rows import RedirectList
from urlhygiene.output.robots import RobotsRules
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.site import front_matter

messy = st.text() | st.text("-:#[]{}&*!|>'\"\n\t ,;/=?%$ab`~.")


@given(messy)
def test_our_parsers_take_any_text(text):
    fields, rest = front_matter.read_fields(text)
    assert text.endswith(rest)
    assert all(alias for alias in front_matter.interpret(fields | {"aliases": text}).aliases)
    assert front_matter.title_of(f"# Title\n\n\n{text}") == "Title"
    assert RobotsRules(f"User-agent: *\nDisallow: /{'z' * 999}\n{text}").blocks("/" + "z" * 999)
    assert NetlifyRules(f"/a /b\n{text}").match("/a", text)[1] == "/b"
    for read in (front_matter.read_block, lambda text: read_text(text, "list")):
        try:
            assert isinstance(read(text), dict | RedirectList)
        except UserError:
            continue


@given(st.dictionaries(st.text("abc", min_size=1), st.from_regex(r"[\w.+-]+", fullmatch=True)))
def test_scalars_stay_as_typed(fields):
    fields = {key: value for key, value in fields.items() if value != "-"}
    block = "".join(f"{key}: {value}\n" for key, value in fields.items())
    assert front_matter.read_block(block) == front_matter.read_fields(block)[0] == fields


def test_netlify_answers_most_visitors_by_the_rule_with_no_condition():
    rules = NetlifyRules("/* /fr/:splat 302 Language=fr\n/a /b\n/store id=:id /blog/:id")
    assert rules.match("/a", "")[1] == "/b"
    assert rules.match("/store", "id=hello")[1] == "/blog/hello"
    assert rules.match("/c", "")[1] == "/fr/c"
