"""Lists of redirects, as spreadsheets save them."""

import pytest

from urlhygiene.commands.importing.lists import read_text
from urlhygiene.support.text import lines_of


@pytest.mark.parametrize(
    "data",
    [
        "/é/,/b/\n/c/,/d/".encode(),
        "\ufeffold;new\r\n/é/;/b/\r\n;\r\n/c/;/d/\r\n".encode(),
        "Our redirects, 2024\n\nOld URL\tNew URL\n/é/\t/b/\n/c/\t/d/\n".encode("utf-16"),
        'sep=;\nNote;To;From\n"a; b";/b/;/é/\n;/d/;/c/\n'.encode("cp1252"),
        '1, "/é/", "/b/", 301, 01/02/2024\n2, "/c/", "/d/", 301,\n'.encode("utf-16-le"),
        "From,To\r/é/,/b/\r/c/,/d/\r".encode(),
    ],
    ids=["bare", "semicolons", "UTF-16 with a title", "reversed", "more columns", "old Mac"],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_spreadsheets_save_a_list_in_many_ways(data, name):
    rows = read_text(lines_of(data), name).rows
    assert [(row.old, row.new) for row in rows] == [("/é/", "/b/"), ("/c/", "/d/")]
