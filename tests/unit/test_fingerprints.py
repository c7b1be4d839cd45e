"""A comparison by fingerprints must come out as one by the texts themselves."""

import random
import re
from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sites import prose

from urlhygiene.matching.comparison import compare
from urlhygiene.matching.fingerprint import OF_BUILT_PAGES, Fingerprint, Restorer
from urlhygiene.matching.text import PageState, Text, words
from urlhygiene.site.owner import Owner


def matches(old, new):
    def states(texts):
        return [PageState(Owner(name), lambda t=text: t, tuple) for name, text in texts.items()]

    return {(was.owner.name, now.owner.name) for was, now, _ in compare(states(old), states(new))}


@pytest.mark.parametrize("seed", range(20))
def test_renames_are_followed_as_with_the_whole_texts(seed):
    rng = random.Random(seed)

    def some(number):
        return [f"w{rng.randrange(10**5)}" for _ in range(number)]

    def text(number, body):
        return Text(
            f"# Title {'abcdefgh'[number]}\n\n" + " ".join([*template, *body, *reversed(template)])
        )

    template = some(rng.choice([0, 200]))
    bodies = [some(rng.choice([100, 400, 3000])) for _ in range(8)]
    old = {f"old{n}.md": text(n, body) for n, body in enumerate(bodies)}
    edited = [[w if rng.random() > 0.04 else "x" for w in b] + some(len(b) // 5) for b in bodies]
    new = {f"new{n}.md": text(n, body) for n, body in enumerate([*edited[:6], some(500)])}
    prints = {name: Fingerprint.of(each) for name, each in old.items()}
    restorer = Restorer(new.values(), prints.values())
    restored = {name: restorer.restore(each) for name, each in prints.items()}
    expected = {(f"old{n}.md", f"new{n}.md") for n in range(6)}
    assert matches(restored, new) == matches(old, new) == expected


@pytest.mark.parametrize("seed", range(20))
def test_a_page_that_repeats_itself_is_followed(seed):
    rng = random.Random(seed)
    stock = [" ".join(f"w{rng.randrange(10**5)}" for _ in range(4)) for _ in range(400)]
    body = " ".join(f"{rng.choice(stock[:20])} {each}" for each in stock * 2)
    old, new = Text(f"# Upgrading\n\n{body}"), Text(f"# How to\n\n{body}")
    taken = Fingerprint.of(old)
    restored = Restorer([new], [taken]).restore(taken)
    assert matches({"a.md": restored}, {"b.md": new}) == {("a.md", "b.md")}


@pytest.mark.parametrize("space", ["\u3000", "\xa0", "\u2028", " "])
def test_japanese_with_indented_paragraphs_is_followed(space):
    rng = random.Random(1)
    signs = [chr(code) for code in range(0x4E00, 0x5200)]
    body = "\n\n".join(f"{space}{''.join(rng.choices(signs, k=40))}。" for _ in range(30))
    old, new = Text(f"# 導入\n\n{body}"), Text(f"# 使い方\n\n{body}\n\n{space}追加。")
    taken = Fingerprint.of(old)
    restored = Restorer([new], [taken]).restore(taken)
    assert restored.likeness(new) > 0.9
    assert matches({"a.md": restored}, {"b.md": new}) == {("a.md", "b.md")}


@given(st.text() | st.text("aZ9_ -.\n\x1c\x85\xa0éİΣ—’\u0301\u3000。日本\ud800\U0001f600"))
def test_words_are_those_that_the_plain_regex_finds(text):
    assert words(text) == re.findall(r"(?!\s)[\u2e80-\ud7ff]|\w+", text.lower())


def test_a_fingerprint_is_the_same_in_every_process_and_release():
    found = Fingerprint.of(Text("# Title\n\nOne two three, four.\n"))
    assert (found.digest, found.size, found.sample.hex(), found.title) == (
        "a1745d03b520d038",
        3,
        "15f907501c167432278a3f6c",
        "Title",
    )
    assert [at for at, size in enumerate(found.tally) if size] == [34, 85, 86, 92]


def test_a_shared_sentence_does_not_restore_a_whole_other_text():
    for seed in range(1000):
        old, new = (Text(f"{prose(f's{seed}x', 8)} {prose(f'{e}{seed}x', 40)}") for e in "ab")
        fingerprint = Fingerprint.of(old, OF_BUILT_PAGES, is_section=True)
        assert Restorer([new], [fingerprint]).restore(fingerprint).likeness(new) < 0.8


def is_followed_by_fingerprint(old_body, new_body):
    old, new = Text(f"# Backend\n\n{old_body}"), Text(f"# Designer\n\n{new_body}")
    taken = Fingerprint.of(old)
    return bool(matches({"a.md": Restorer([new], [taken]).restore(taken)}, {"b.md": new}))


@pytest.mark.parametrize("added", [0, 200])
def test_a_long_page_about_another_subject_is_not_followed(added):
    for seed in range(50):
        template = prose(f"t{seed}x", 2000)
        new = f"{template} designer {prose(f'a{seed}x', added)}"
        assert not is_followed_by_fingerprint(f"{template} backend", new), seed


def test_a_word_that_is_cut_is_not_taken_for_the_old_folders_name_in_its_bin():
    assert crc32(b"runs") % 128 == crc32(b"concepts") % 128
    old = Text(f"# Cache\n\n{prose('t', 300)} It runs once in each build that needs that.")
    new = Text(f"# Cache\n\n{prose('t', 300)} See internals.")
    taken = Fingerprint.of(old)
    restored = Restorer([new], [taken]).restore(taken)
    assert matches({"concepts/cache.md": restored}, {"internals/cache.md": new})


def test_a_term_that_is_used_less_in_a_text_that_grew_is_not_replaced():
    old = Text(f"# Bugs\n\n{prose('t', 300)} a bug bug bug bug")
    new = Text(f"# Reporting\n\n{prose('t', 300)} a bug, a new one, a b, a c")
    assert matches({"a.md": old}, {"b.md": new})


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (
            ("berlin/a.md", "Office guide", "berlin office, berlin office, office, office desk"),
            ("lisbon/a.md", "Visitor guide", "lisbon office, lisbon office, office"),
            False,
        ),
        (
            ("guide/a.md", "Configuration", "On configuration. Settings are settings."),
            ("manual/a.md", "Settings", "Settings are settings."),
            True,
        ),
    ],
)
def test_a_titles_word_that_is_cut_does_not_settle_the_subject(old, new, is_same):
    was, now = (Text(f"# {title}\n\n{prose('t', 300)} {rest}") for _, title, rest in (old, new))
    taken = Fingerprint.of(was)
    for each in (was, Restorer([now], [taken]).restore(taken)):
        assert bool(matches({old[0]: each}, {new[0]: now})) == is_same


def test_a_filler_in_a_title_is_no_subject():
    old = Text(f"# Set up the agent\n\n{prose('t', 300)} the end")
    new = Text(f"# Installing a collector\n\n{prose('t', 300)} a end")
    taken = Fingerprint.of(old)
    for each in (old, Restorer([new], [taken]).restore(taken)):
        assert matches({"a.md": each}, {"b.md": new})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("apt one apt two apt", "dnf one dnf two dnf"),
        ("apt or dnf: apt one apt two apt", "apt or dnf: dnf one dnf two dnf"),
        ("apt or dnf: apt one apt two apt", "apt or dnf: dnf one dnf two dnf, then dnf"),
        ("a backend or designer: backend", "a backend or designer: designer"),
    ],
)
def test_a_term_in_place_of_another_makes_another_page(old, new):
    bodies = [f"{prose('t', 500)} {each}" for each in (old, new)]
    assert not is_followed_by_fingerprint(*bodies)
    was, now = Text(f"# Backend\n\n{bodies[0]}"), Text(f"# Designer\n\n{bodies[1]}")
    assert not matches({"a.md": was}, {"b.md": now})


def test_a_word_that_is_used_hundreds_of_times_is_counted_too():
    for times in range(250, 262):
        body = " ".join(f"the w{number}x" for number in range(times))
        assert is_followed_by_fingerprint(f"{body} teh", f"{body} the one the other the"), times


@pytest.mark.parametrize("size", [300, 2000])
def test_the_next_of_a_series_is_not_followed_where_the_sample_misses_its_words(size):
    for seed in range(100):
        template = prose(f"t{seed}x", size)
        old, new = (f"{prose(f'{each}{seed}x', 7)} {template}" for each in "ab")
        assert not is_followed_by_fingerprint(old, new), seed


@pytest.mark.parametrize("added", [0, 8, 30])
def test_a_retitled_text_that_only_grew_or_shrank_is_followed(added):
    for seed in range(50):
        short = prose(f"t{seed}x", 300)
        long = f"{short} {prose(f'a{seed}x', added)}"
        assert is_followed_by_fingerprint(short, long), seed
        assert is_followed_by_fingerprint(long, short), seed
