import csv
import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.in_memory import page_of

import urlhygiene
from urlhygiene import slugify
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.record.values import RecordedPage
from urlhygiene.settings.schema import Settings

with (Path(__file__).parents[1] / "cases/slugs.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["slug"] or "nothing")
def test_titles(case):
    options = {"language": case["language"], "script": case["script"]}
    assert slugify(case["title"], **options) == case["slug"]


@pytest.mark.parametrize(
    ("language", "title", "old", "today"),
    [
        ("en", "Vitamin A and D", "vitamin-d", "vitamin-a-d"),
        ("en", "Plan A or Plan B", "plan-plan-b", "plan-a-plan-b"),
        ("en", "Retinol A Deficiency", "retinol-deficiency", "retinol-a-deficiency"),
        ("en", "Add an A Record", "add-record", "add-a-record"),
        ("en", "A to Z of Cheese", "z-cheese", "a-z-cheese"),
        ("en", "Appendix A: The Sources", "appendix-sources", "appendix-a-sources"),
        ("es", "La vitamina E en casa", "vitamina-e-casa", None),
        ("it", "Carlo I di Spagna", "carlo-spagna", "carlo-i-spagna"),
        ("en", "How To Bake A Cake", "how-bake-cake", None),
        ("en", "Building A Shed", "building-shed", None),
        ("en", "Python: A Short Tour", "python-short-tour", None),
        ("en", "Sign in with Apple", "sign-apple", "sign-in-apple"),
        ("en", "Logging in to the Server", "logging-server", "logging-in-server"),
        ("en", "Turn on Dark Mode", "turn-dark-mode", "turn-on-dark-mode"),
        ("en", "Logging in Python", "logging-python", None),
        ("en", "From Jekyll to Hugo", "jekyll-hugo", None),
        ("en", "With or Without a Proxy", "without-proxy", "with-without-proxy"),
        ("en", "Off and On Again", "off-again", "off-on-again"),
        ("en", "for vs while Loops", "vs-while-loops", "for-vs-while-loops"),
        ("fr", "Pour ou contre le nucléaire", "contre-nucleaire", "pour-contre-nucleaire"),
        ("de", "Mit oder ohne Zucker", "ohne-zucker", "mit-ohne-zucker"),
        ("zh", "關於C++模板", "關於c-模板", "關於cpp模板"),
        ("ja", "C#と.NETの話", "csharpと-netの話", "csharpと-dotnetの話"),
    ],
)
def test_words_that_carry_meaning_stay_and_a_page_with_an_older_slug_does_not_move(
    language, title, old, today
):
    assert slugify(title, language=language) == (today or old)
    page = page_of("a.md", f"---\ntitle: {json.dumps(title)}\n---\n", language=language)
    published = RecordedPage(page.owner, f"/{old}/")
    assert SlugRules.of(Settings()).choices(page, published, None)[0].url == f"/{old}/"


@pytest.mark.parametrize(
    ("title", "options", "slug"),
    [
        ("How to Back Up", {}, "how-back-up"),
        ("When to Back Up", {}, "when-back-up"),
        ("Assistência técnica (AT)", {"language": "pt"}, "assistencia-tecnica-at"),
        ("Nueva España", {"language": "es", "script": "unicode"}, "nueva-españa"),
        ("To and From", {}, "to-and-from"),
        ("It's Here", {}, "its-here"),
        ("It’s Here", {}, "its-here"),
        ("Cafe\u0301 Menu", {"script": "unicode"}, "café-menu"),
        ("Tipps & Tricks", {"language": "de-CH"}, "tipps-tricks"),
        ("Ｆｕｌｌ width so\u00adft", {}, "full-width-soft"),
        ("น้ำ ทำ", {"language": "th"}, "น้ำ-ทำ"),
        ("The <div> Element of List<String>", {}, "div-element-list-string"),
        ("Using <code>with</code> Blocks<br>Well", {}, "using-with-blocks-well"),
        ("ASP.NET on example.net", {}, "asp-dotnet-example-net"),
        ("Guide to the Stars", {"fillers": []}, "guide-to-the-stars"),
        ("Guide to the Stars", {"fillers": ["Guide"]}, "to-the-stars"),
        ("Guide to the Stars", {"keep": ["To"]}, "guide-to-stars"),
        ("The A* Algorithm", {"replace": {"A*": "a-star"}}, "a-star-algorithm"),
        ("alpha beta gamma", {"max_length": 10}, "alpha-beta"),
        ("alpha beta gamma", {"max_length": 9}, "alpha"),
        ("Supercalifragilistic", {"max_length": 5}, "super"),
    ],
)
def test_meaning_survives(title, options, slug):
    assert slugify(title, **options) == slug


@given(
    st.text() | st.text("aA &;<>/`.#+-_'\u0301ßİ東\n"),
    st.sampled_from(["auto", "ascii", "unicode"]),
    st.sampled_from(["en", "de", "tr", ""]),
    st.integers(1, 300),
)
def test_any_text_gives_a_safe_segment_or_nothing(title, script, language, limit):
    slug = slugify(title, script=script, language=language, max_length=limit)
    assert len(slug) <= limit
    assert len(slug.encode()) <= 240
    assert slug == unicodedata.normalize("NFC", slug.lower())
    assert slug.isascii() or script != "ascii"
    for word in slug.split("-") if slug else ():
        assert word
        assert all(unicodedata.category(char)[0] in "LMN" for char in word)


def test_a_wrong_argument_is_named():
    with pytest.raises(ValueError, match="script must be one of"):
        slugify("Title", script="latin")


def test_the_public_api():
    assert urlhygiene.__all__ == ["slugify"]
