"""Writing a slug into a source file."""

import pytest

from urlhygiene.commands.pinning.slug_field import with_slug
from urlhygiene.errors import UserError


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.md", "---\ntitle:  'A' # c\n---\nx", "---\ntitle:  'A' # c\nslug: s\n---\nx"),
        ("a.md", "\ufeff---\r\na: b\r\n...\r\nx", "\ufeff---\r\na: b\r\nslug: s\r\n...\r\nx"),
        ("a.md", "---\nslug:\na:\n  - b\n---\n", "---\nslug: s\na:\n  - b\n---\n"),
        ("a.md", "---\r\nslug: ''\r\n---\r\n", "---\r\nslug: s\r\n---\r\n"),
        ("a.md", "Title: A\nDate: 1\n\nx\udcff", "Title: A\nDate: 1\nSlug: s\n\nx\udcff"),
        ("a.md", "Title: A\r\nSlug:\r\n\r\nx", "Title: A\r\nSlug: s\r\n\r\nx"),
        ("a.md", "title: A", "title: A\nslug: s"),
        ("a.md", "# A\n", "---\nslug: s\n---\n\n# A\n"),
        ("a.rst", "A\n##\n\n:date: 1\n  2\n\nx", "A\n##\n\n:date: 1\n  2\n:slug: s\n\nx"),
        ("a.rst", "==\r\nA\r\n==\r\n:date: 1\r\n", "==\r\nA\r\n==\r\n:date: 1\r\n:slug: s\r\n"),
        ("a.rst", "A\n##\n\n:b: 1\n\n  2\n\nx", "A\n##\n\n:b: 1\n\n  2\n:slug: s\n\nx"),
        ("a.rst", "A\n##\n\n.. c\n  d\n\n:b: 1\n", "A\n##\n\n.. c\n  d\n\n:b: 1\n:slug: s\n"),
        ("a.rst", "A\n#\n\n--\nB\n--\n\n:b: 1\n", "A\n#\n\n--\nB\n--\n\n:b: 1\n:slug: s\n"),
        ("a.rst", "A\n##\n\n:code:`x` y\n", "A\n##\n\n:slug: s\n\n:code:`x` y\n"),
        ("a.rst", "A\n##\n\nx\n\n:b: 1\n", "A\n##\n\n:slug: s\n\nx\n\n:b: 1\n"),
        ("a.rst", "A\n##\n\n:slug:\n\nx\n", "A\n##\n\n:slug: s\n\nx\n"),
        ("a.rst", "A\n##\n\n.. odd::\n", "A\n##\n\n:slug: s\n\n.. odd::\n"),
        ("a.rst", "A\n##\n\nx\n", "A\n##\n\n:slug: s\n\nx\n"),
    ],
)
def test_pin_changes_no_other_byte(name, before, after):
    data = before.encode(errors="surrogateescape")
    assert with_slug(data, name, "s", prefers_yaml=True) == after.encode(errors="surrogateescape")


def test_pin_quotes_what_yaml_would_not_keep_and_refuses_what_it_would_break():
    assert b'slug: "1.10"' in with_slug(b"---\na: b\n---\n", "a.md", "1.10", prefers_yaml=True)
    with pytest.raises(UserError, match="unusual layout"):
        with_slug(b"---\n{a: b}\n---\n", "a.md", "s", prefers_yaml=True)
