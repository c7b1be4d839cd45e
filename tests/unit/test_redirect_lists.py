"""Lists of redirects, as spreadsheets save them."""

import pytest

from urlhygiene.errors import UserError
from urlhygiene.importing.lists import read_text
from urlhygiene.importing.rows import Fault
from urlhygiene.support.text import lines_of


@pytest.mark.parametrize(
    "data",
    [
        "/é/,/b/\n/c/,/d/".encode(),
        "\ufeffold;new\r\n/é/;/b/\r\n;\r\n/c/;/d/\r\n".encode(),
        "Our redirects, 2024\n\nOld URL\tNew URL\n/é/\t/b/\n/c/\t/d/\n".encode("utf-16"),
        'sep=;\nNote;To;From\n"a; b";/b/;/é/\n;/d/;/c/\n'.encode("cp1252"),
        '1, "/é/", "/b/", 301, 01/02/2024\n2, "/c/", "/d/", 301,\n'.encode("utf-16"),
        "From,To\r/é/,/b/\r/c/,/d/\r".encode(),
    ],
    ids=["bare", "semicolons", "UTF-16 with a title", "reversed", "more columns", "old Mac"],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_spreadsheets_save_a_list_in_many_ways(data, name):
    rows = read_text(lines_of(data), name).rows
    assert [(row.old, row.new) for row in rows] == [("/é/", "/b/"), ("/c/", "/d/")]


def read(text, name="a.csv"):
    """Each row's old URL, with its fault or else its target."""
    return [(row.old, row.fault or row.new) for row in read_text(text, name).rows]


@pytest.mark.parametrize(
    "text",
    [
        "Old title,Old URL,New URL\nPricing,/a/,/b/",
        "Old page,New page,Old URL,New URL\nPricing,Plans,/a/,/b/",
        "Redirect type,From,To\n301,/a/,/b/",
        "ID,Redirect from,Redirect to\n302,/a/,/b/",
        "#,New,Old\n1,/b/,/a/",
        "Neue URL;Alte URL\n/b/;/a/",
        "Nouvelle adresse;Ancienne adresse\n/b/;/a/",
        "新URL,旧URL\n/b/,/a/",
        "Honnan,Hová\n/a/,/b/",
        "Referrer,URL,Notes,Target\n/r/,/a/,https://x.example/1,/b/",
        "Old URL,Staging URL,New URL\n/a/,https://x.example/b/,/b/",
        "Redirects from the old site, to the new one\nTo,From\n/b/,/a/",
        "New redirects\n/a/,/b/",
        "Old,New\n/a/,/b/\nOld,New",
        "Address,Content Type,Status Code,Redirect URL\n/a/,text/html,301,/b/",
        "Old URL,Status code,New URL\n/a/,404,/b/",
        "Old URL,New URL,HTTP status\n/a/,/b/,410",
        "Old URL,New URL,Status\n/a/,/b/,200",
        "From,To,Hits,Title\n/a/,/b/,302,Temporary",
        "Original URL,Redirect to,Redirect style,Disable if page exists\n/a/,/b/,301,true",
        "'/a/','/b/';",
    ],
)
def test_columns_are_known_by_their_names_and_values(text):
    assert read(text) == [("/a/", "/b/")]


@pytest.mark.parametrize(
    "text",
    [
        "URL,Last crawled\n/a/,01/02/2024",
        "URL,Linked from\n/a/,/b/",
        "Address,Status Code,Redirect URL\n/a/,404,",
        "Top pages;CTR\n/a/;1,5",
        "Old,New\n/a/,n/a",
    ],
)
def test_a_report_only_says_what_was_published(text):
    assert read(text) == [("/a/", "")]


@pytest.mark.parametrize(
    "text",
    [
        "/a/,/b/,/c/",
        "Old URL 1,Old URL 2,New URL\n/a/,/b/,/c/",
        "URL,Seen at\n/a/,/b/",
        "Old title,New URL\nPricing,/b/",
        "about,/b/",
        "URL,Source\n/a/,/b/",
    ],
)
def test_unclear_columns_are_not_guessed(text):
    with pytest.raises(UserError, match=r"a\.csv:1: cannot tell the old and the new URLs"):
        read(text)


OFF = "is switched off in the list; switch it on there if you want it"


@pytest.mark.parametrize(
    ("head", "row", "verdict"),
    [
        *(
            ("source,target,regex,code,type,hits,title,status", *case)
            for case in [
                ("/a,/b,0,301,url,302,Draft,active", "/b"),
                ("/a,/b,0,308,url,0,,active", "/b"),
                ("/a,,0,410,error,0,,active", "gone"),
                ("/a,/b,0,302,url,0,,active", Fault.NOT_PERMANENT),
                ("/a,/b,0,404,error,0,,active", Fault.NOT_PERMANENT),
                ("/a,/b,0,301,pass,0,,active", Fault.NOT_PERMANENT),
                ("/a,/b,1,301,url,0,,active", Fault.PATTERN),
                ("/a,/b,0,301,url,0,,disabled", OFF),
            ]
        ),
        ("Origin,Target,Type,Format", "a,b,301,plain", "b"),
        ("Origin,Target,Type,Format", "a,b,301,regex", Fault.PATTERN),
        ("id,source,matching,destination,type,status", "1,a,start,/b,301,active", Fault.PATTERN),
        ("id,source,matching,destination,type,status", "1,a,exact,/b,301,inactive", OFF),
        ("source,destination,permanent", "/a,/b,false", Fault.NOT_PERMANENT),
        ("from,to,enabled", "/a,/b,FALSE", OFF),
        ("from,to,regex", "/a,/b,1.0", Fault.PATTERN),
        ("from,to,code", "/a,/b,3.02E+02", Fault.NOT_PERMANENT),
        ("from,to,status", "/a,/b,200", Fault.NOT_PERMANENT),
        ("Address,Status Code,Redirect URL", "/a,307,/b", Fault.NOT_PERMANENT),
        ("Old,New,Kind", "/a,/b,Temporary", Fault.NOT_PERMANENT),
        ("Old,New", "/a,/b,302", Fault.NOT_PERMANENT),
        ("", "/a,/b,302 Found", Fault.NOT_PERMANENT),
        ("", "/a,410", "gone"),
        ("", "/a,/b,1,301", Fault.PATTERN),
        ("From,To,Type", "/a,/b,Temporary (302)", Fault.NOT_PERMANENT),
        ("", "x.example/a,/b,301,TRUE,FALSE,FALSE,TRUE", "/b"),
        ("", "x.example/a,/b,301,FALSE,FALSE,TRUE,TRUE", Fault.PATTERN),
        ("", "^/blog/(.*)$,/b", Fault.PATTERN),
        ("", "/blog/:slug,/b", Fault.PATTERN),
        ("", "/a,https://x.example/$1", Fault.PATTERN),
        ("", "/Go_(game),https://x.example/:w:/b", "https://x.example/:w:/b"),
    ],
)
def test_a_lists_own_words_are_honoured(head, row, verdict):
    assert [found for _, found in read(f"{head}\n{row}")] == [verdict]


@pytest.mark.parametrize(
    "text",
    [
        "/a https://x.example/b;",
        '"/a" "https://x.example/b"; # moved',
        "/a\t\t'https://x.example/b' ;",
        'map $uri $new {\n\tdefault "";\n\t/a https://x.example/b;\n}',
        "/a -> https://x.example/b 301",
        "/a | https://x.example/b",
    ],
)
def test_a_servers_punctuation_is_no_part_of_a_url(text):
    assert read(text, "list.txt") == [("/a", "https://x.example/b")]


def test_rules_on_lines_are_plain_and_permanent_too():
    text = "/a /b 302;\n~^/c/(.*) /d/$1;\n/e/[name] -> /f/[name] 301"
    assert [verdict for _, verdict in read(text, "map")] == [
        Fault.NOT_PERMANENT,
        Fault.PATTERN,
        Fault.PATTERN,
    ]


def test_a_comma_in_one_url_spoils_only_its_row():
    rows = read_text("/a,/b\n/c,d/e,/f\n/g,/h", "a.csv").rows
    assert [bool(row.fault) for row in rows] == [False, True, False]
