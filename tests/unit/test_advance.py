"""What `advance` makes of a site's states, as tables. A step is the sources, or a URL to retire."""

import pytest
from support.in_memory import Timeline
from support.sites import prose

from urlhygiene.record import lock_format, snapshot_format
from urlhygiene.record.model import join
from urlhygiene.site.owner import Owner

WREN, GULL, CROW, ROOK = map(prose, ["wren", "gull", "crow", "rook"])
LOST = None


def titled(title, body):
    return f"---\ntitle: {title}\n---\n{body}"


def with_idioms(topic):
    """A long text, a third of whose phrases other pages have too, as in real prose."""
    return " ".join(f"{prose(f'idiom{n}x', 6)} {prose(f'{topic}{n}x', 6)}" for n in range(250))


PAGES = {
    "renamed and retitled, among pages that use the same idioms": (
        [{e: f"# {e}\n{with_idioms('wren')}", "k": with_idioms("gull")} for e in ("old", "new")],
        {"/old/": "/new/", "/new/": "/new/", "/k/": "/k/"},
    ),
    "the same idioms make no heir, even under the same title": (
        [{e: f"# Birds\n{with_idioms(e)}", "k": with_idioms("gull")} for e in ("wren", "crow")],
        {"/wren/": LOST, "/crow/": "/crow/", "/k/": "/k/"},
    ),
    "retitled twice": (
        [{"a": titled(title, WREN)} for title in ("One", "Two", "Three")],
        {"/one/": "/three/", "/two/": "/three/", "/three/": "/three/"},
    ),
    "retitled and back": (
        [{"a": titled(title, WREN)} for title in ("One", "Two", "One")],
        {"/one/": "/one/", "/two/": "/one/"},
    ),
    "a sibling has the title and the name, but another subject": (
        [{f"{each}/setup": f"# Setup\nOn {each}: {WREN} ask {each}"} for each in ("aws", "azure")],
        {"/aws/setup/": LOST, "/azure/setup/": "/azure/setup/"},
    ),
    "a page that names its subject moves to another folder": (
        [
            {"aws/setup": f"# Setup\nOn aws: {WREN}"},
            {"cloud/setup": f"# Setup\nOn aws cloud: {WREN}"},
        ],
        {"/aws/setup/": "/cloud/setup/", "/cloud/setup/": "/cloud/setup/"},
    ),
    "a path in its text moves with its folder": (
        [{f"{e}/setup": f"# Setup\n{WREN} <img src='/{e}/a.png'>"} for e in ("misc", "tools")],
        {"/misc/setup/": "/tools/setup/", "/tools/setup/": "/tools/setup/"},
    ),
    "a title and a name become plurals": (
        [{each: f"# {each}\nOn {each}: {WREN}"} for each in ("hook", "hooks")],
        {"/hook/": "/hooks/", "/hooks/": "/hooks/"},
    ),
    "a title's plural ends in -ies": (
        [{f"{e}/keep": f"# {t}\nThe {t}: {WREN}"} for e, t in [("a", "policy"), ("b", "policies")]],
        {"/a/keep/": "/b/keep/", "/b/keep/": "/b/keep/"},
    ),
    "HTTPS is no plural of HTTP": (
        [{f"{e.lower()}/setup": f"# Use {e}\nOn {e}: {WREN}"} for e in ("HTTP", "HTTPS")],
        {"/http/setup/": LOST, "/https/setup/": "/https/setup/"},
    ),
    "a sibling names its subject only in a path": (
        [{f"api/{e}/drop": f"# Drop\n{WREN} `DELETE /v1/{e}/ID`"} for e in ("users", "orders")],
        {"/api/users/drop/": LOST, "/api/orders/drop/": "/api/orders/drop/"},
    ),
    "a product is renamed, and its other pages show where the folder went": (
        [
            {f"{each}/setup": f"# Setup\nOn {each}: {WREN}", f"{each}/faq": f"# FAQ\n{GULL}"}
            for each in ("acme", "apex")
        ],
        {f"/{e}/{page}/": f"/apex/{page}/" for e in ("acme", "apex") for page in ("setup", "faq")},
    ),
    "two titled pages swap files": (
        [
            {"a": titled("Wren", WREN), "b": titled("Gull", GULL)},
            {"b": titled("Wren", WREN), "a": titled("Gull", GULL)},
        ],
        {"/wren/": "/wren/", "/gull/": "/gull/"},
    ),
    "older URLs follow the text when chapters shift": (
        [{"x": WREN}, {"1": WREN}, {"1": GULL, "2": WREN}],
        {"/x/": "/2/", "/1/": "/1/", "/2/": "/2/"},
    ),
    "a new page in a deleted page's file inherits nothing": (
        [{"a": titled("Wren", WREN)}, {}, {"a": titled("Gull", GULL)}],
        {"/wren/": LOST, "/gull/": "/gull/"},
    ),
    "a new page in a retired page's file inherits nothing": (
        [{"a": titled("Wren", WREN)}, {}, "/wren/", {"a": titled("Gull", GULL)}],
        {"/wren/": 410, "/gull/": "/gull/"},
    ),
    "a new title and an unrelated text make another page": (
        [{"a": titled("Wren", WREN)}, {"a": titled("Gull", GULL)}],
        {"/wren/": LOST, "/gull/": "/gull/"},
    ),
    "so does a new text under a longer title": (
        [{"a": titled("Install", WREN)}, {"a": titled("Installation Guide", GULL)}],
        {"/install/": LOST, "/installation-guide/": "/installation-guide/"},
    ),
    "a page that is rewritten, and gets its file's name as its title, stays itself": (
        [{"The_Wren": WREN}, {"The_Wren": titled("The Wren", GULL)}],
        {"/The_Wren/": "/the-wren/", "/the-wren/": "/the-wren/"},
    ),
    "the first text of a stub does not": (
        [{"a": titled("Wren", "Coming soon.")}, {"a": titled("Gull", GULL)}],
        {"/wren/": "/gull/", "/gull/": "/gull/"},
    ),
    "a retired page comes back under another heading": (
        [{"a": f"# One Name\n{WREN}"}, {}, "/a/", {"b": f"# Other Name\n{WREN}"}],
        {"/a/": "/b/", "/b/": "/b/"},
    ),
    "and with a section added": (
        [{"a": f"# One Name\n{WREN}"}, {}, "/a/", {"b": f"# Other\n{WREN}\n## X\n{GULL[:60]}"}],
        {"/a/": "/b/", "/b/": "/b/"},
    ),
    "a retired page is written again in its file, under its title": (
        [{"x": f"# Wren\n{WREN}"}, {"a": f"# Wren\n{WREN}"}, {}, "/a/", {"a": f"# Wren\n{GULL}"}],
        {"/x/": "/a/", "/a/": "/a/"},
    ),
    "a deleted page comes back, though another that is gone had its text": (
        [{"a": f"# A\n{WREN}", "c": f"# C\n{WREN}"}, {}, {"b": f"# A\n{WREN} more"}],
        {"/a/": "/b/", "/b/": "/b/", "/c/": LOST},
    ),
    "a deleted page comes back": (
        [{"a": titled("Wren", WREN)}, {}, {"b": titled("Birds", WREN)}],
        {"/wren/": "/birds/", "/birds/": "/birds/"},
    ),
    "a retired page comes back in another file, two pages later": (
        [
            {"a": WREN},
            {},
            "/a/",
            {"c": GULL},
            {"c": GULL, "d": CROW},
            {"b": WREN, "c": GULL, "d": CROW},
        ],
        {"/a/": "/b/", "/b/": "/b/", "/c/": "/c/", "/d/": "/d/"},
    ),
    "a page stays at its fallback when the URL that it wanted is retired": (
        [
            {"a": titled("Wren", WREN)},
            {"a": titled("Gull", WREN), "b": titled("Wren", CROW)},
            {"b": titled("Wren", CROW)},
            "/gull/",
            {"b": titled("Wren", CROW + " more")},
        ],
        {"/wren/": 410, "/gull/": 410, "/b/": "/b/"},
    ),
    "a file that keeps half of a page is in doubt, if another has that page's title": (
        [
            {"x": f"# Wren\n{WREN}\n\n{GULL}"},
            {"a": f"# Wren\n{WREN}\n\n{GULL}"},
            {"a": f"# Gull\n{GULL}", "b": f"# Wren\n{CROW}"},
        ],
        {"/x/": LOST, "/a/": "/a/", "/b/": "/b/"},
    ),
    "a page that has a copy is retitled, and loses its first word": (
        [
            {"a": titled("Wren", f"One two three four {WREN}")},
            {"a": titled("Wren", f"One two three four {WREN}"), "b": titled("Copy", WREN)},
            {"a": titled("Gull", f"Two three four {WREN}"), "b": titled("Copy", WREN)},
        ],
        {"/wren/": "/gull/", "/gull/": "/gull/", "/copy/": "/copy/"},
    ),
    "a page that moves and is edited outranks a copy under another title": (
        [
            {"a": f"# Wren\n{WREN}"},
            {"x/a": f"# Wren\n{WREN.replace('wren9 ', 'new ')}", "x/b": f"# Gull\n{WREN}"},
        ],
        {"/a/": "/x/a/", "/x/a/": "/x/a/", "/x/b/": "/x/b/"},
    ),
    "and an exact copy under another name": (
        [{"a": f"# Wren\n{WREN}"}, {"x/a": f"# Wren\n{WREN} and more", "y/old": f"# Wren\n{WREN}"}],
        {"/a/": "/x/a/", "/x/a/": "/x/a/", "/y/old/": "/y/old/"},
    ),
    "and an exact copy with its name, if it keeps its URL": (
        [
            {"x": WREN},
            {"a": titled("Wren", WREN)},
            {"b": titled("Wren", f"{WREN} and more"), "old/a": titled("Wren", WREN)},
        ],
        {"/x/": "/wren/", "/wren/": "/wren/", "/old/wren/": "/old/wren/"},
    ),
    "a page that is forked under two new names is in doubt": (
        [{"a": f"# Wren\n{WREN}"}, {"b": f"# Gull\n{WREN}", "c": f"# Crow\n{WREN[60:]} {CROW}"}],
        {"/a/": LOST, "/b/": "/b/", "/c/": "/c/"},
    ),
    "a copy with only the name of a page that moved takes nothing": (
        [{"x/a": f"# Wren\n{WREN}"}, {"x/b": f"# Gull\n{WREN}", "y/a": f"# Crow\n{WREN[60:]}"}],
        {"/x/a/": LOST, "/x/b/": "/x/b/", "/y/a/": "/y/a/"},
    ),
    "nor does next year's": (
        [{"2024/a": f"# Wren\n{WREN}"}, {"b": f"# Gull\n{WREN}", "2025/a": f"# Wren\n{WREN[60:]}"}],
        {"/2024/a/": "/b/", "/b/": "/b/", "/2025/a/": "/2025/a/"},
    ),
    "a copy to translate does not take the place of a page that is renamed": (
        [{"a": f"# Wren\n{WREN}"}, {"b": f"# Wren\n{WREN} and more", "de/a": f"# Wren\n{WREN}"}],
        {"/a/": LOST, "/b/": "/b/", "/de/a/": "/de/a/"},
    ),
    "a page that keeps its title and URL may lose much text to an archive": (
        [
            {"x": WREN + GULL},
            {"a": titled("Wren", WREN + GULL)},
            {"b": titled("Wren", WREN), "c": titled("Wren Before", WREN + GULL)},
        ],
        {"/x/": "/wren/", "/wren/": "/wren/", "/wren-before/": "/wren-before/"},
    ),
    "a long page shows that two short ones share only a template": (
        [
            {"long": f"# Long\n{WREN} {GULL} {CROW}", name: f"# Hiring\n{WREN} {prose(name, 5)}"}
            for name in ("paris", "rome")
        ],
        {"/paris/": LOST, "/rome/": "/rome/", "/long/": "/long/"},
    ),
    "a page and its untranslated copy become indexes": (
        [{f"{each}/{name}": f"# Wren\n{WREN}" for each in ("en", "de")} for name in ("a", "index")],
        {"/en/a/": "/en/", "/de/a/": "/de/", "/en/": "/en/", "/de/": "/de/"},
    ),
    "a page and its untranslated copy are renamed together": (
        [{f"{each}/{name}": f"# Wren\n{WREN}" for each in ("en", "de")} for name in "ab"],
        {"/en/a/": "/en/b/", "/de/a/": "/de/b/", "/en/b/": "/en/b/", "/de/b/": "/de/b/"},
    ),
    "28 of 50 files are renamed at once": (
        [
            {f"p{n}": prose(f"t{n}x") for n in range(50)},
            {f"{'q' if n < 28 else 'p'}{n + 100 * (n < 28)}": prose(f"t{n}x") for n in range(50)},
        ],
        {f"/p{n}/": f"/q{n + 100}/" if n < 28 else f"/p{n}/" for n in range(50)}
        | {f"/q{n + 100}/": f"/q{n + 100}/" for n in range(28)},
    ),
}
SECTIONS = {
    "another system's section in the same place": (
        [{"a": f"## {each}\nOn {each} {prose('s', 20)}"} for each in ("ubuntu", "fedora")],
        {"/a/#ubuntu": LOST},
    ),
    "the next release's, with one more word in its heading": (
        [{"a": f"## os-20\n{WREN} {GULL}"}, {"a": f"## os-24-lts\n{WREN} {CROW}"}],
        {"/a/#os-20": LOST},
    ),
    "renamed": ([{"a": f"## X\n{WREN}"}, {"a": f"## Y\n{WREN}"}], {"/a/#x": "/a/#y"}),
    "a step loses its number, and is edited": (
        [{"a": f"## 3-set-up\n{WREN} {GULL}"}, {"a": f"## set-up\n{WREN} {CROW}"}],
        {"/a/#3-set-up": "/a/#set-up"},
    ),
    "another day's notice in its place": (
        [{"a": f"## 12-march\n{WREN} {GULL}"}, {"a": f"## 19-march\n{WREN} {CROW}"}],
        {"/a/#12-march": LOST},
    ),
    "renamed and back": ([{"a": f"## {name}\n{WREN}"} for name in "XYX"], {"/a/#y": "/a/#x"}),
    "deleted": ([{"a": f"{ROOK}\n## X\n{WREN}"}, {"a": ROOK}], {"/a/#x": LOST}),
    "cut in one state and pasted in the next": (
        [
            {"a": f"{ROOK}\n## X\n{WREN}", "b": GULL},
            {"a": ROOK, "b": GULL},
            {"a": ROOK, "b": f"{GULL}\n## X\n{WREN}"},
        ],
        {"/a/#x": "/b/#x"},
    ),
    "renamed twice, and its middle id is used again": (
        [
            *({"a": f"## {name}\n{WREN}"} for name in "XYZ"),
            {"a": f"## Z\n{WREN}\n## Y\n{GULL}"},
        ],
        {"/a/#x": "/a/#z"},
    ),
    "renamed, folded into another, and put back": (
        [{"a": f"## Top\n{ROOK}\n{heading}\n{WREN}"} for heading in ("## X", "## Y", "", "## Y")],
        {"/a/#x": "/a/#y"},
    ),
    "on a page whose URL another has taken": (
        [{"a": f"## X\n{WREN}"}, {"a": f"## Y\n{WREN}"}, {"a": GULL, "b": f"## Y\n{WREN}"}],
        {"/a/#x": "/b/#y", "/a/#y": "/b/#y", "/b/#x": "/b/#y"},
    ),
    "on a page that went as its URL was taken": (
        [
            {"a": f"{ROOK}\n## X\n{WREN}", "b": GULL},
            {"a": ROOK, "b": f"{GULL}\n## X\n{WREN}"},
            {"b": ROOK},
        ],
        {"/a/#x": LOST, "/b/#x": LOST},
    ),
    "moved with its page": ([{"a": f"## X\n{WREN}"}, {"b": f"## X\n{WREN}"}], {}),
}


@pytest.fixture(params=[False, True], ids=["old texts", "fingerprints"])
def timeline(request):
    return Timeline(by_fingerprints=request.param)


def play(timeline, steps):
    for step in steps:
        timeline.retire(step) if isinstance(step, str) else timeline.publish(step)
    return timeline


@pytest.mark.parametrize(("steps", "expected"), PAGES.values(), ids=PAGES)
def test_pages(timeline, steps, expected):
    assert play(timeline, steps).answers() == expected


@pytest.mark.parametrize(("steps", "expected"), SECTIONS.values(), ids=SECTIONS)
def test_sections(timeline, steps, expected):
    assert play(timeline, steps).anchors() == expected


@pytest.mark.parametrize("steps", [steps for steps, _ in (PAGES | SECTIONS).values()])
def test_the_same_state_again_changes_nothing(timeline, steps):
    record = play(timeline, steps).record
    assert timeline.publish(steps[-1]).record == record


@pytest.mark.parametrize(("title", "answer"), [("Wren", "/c/"), ("Gull", 410)])
def test_a_page_is_known_by_an_earlier_text_that_has_its_last_title(title, answer):
    steps = [{"a": f"# Wren\n{WREN}"}, {"a": f"# {title}\n{GULL}"}, {}, "/a/"]
    assert play(Timeline(), [*steps, {"c": f"# Wren\n{WREN}"}]).answers()["/a/"] == answer


def test_a_typo_changes_neither_file(timeline):
    def files():
        return [each.dump({"": timeline.record}) for each in (lock_format, snapshot_format)]

    timeline.publish({"a": f"## X\n{WREN}"})
    before = files()
    timeline.publish({"a": f"## X\n{WREN.replace('wren7 ', 'wrne7 ')}"})
    assert files() == before


def test_two_builds_that_each_meet_a_page_first_make_one_page_of_it():
    laptop = Timeline().publish({"a": titled("Wren", WREN)})
    deploy = Timeline().publish({"a": titled("Birds", WREN)})
    both = Timeline(record=join(laptop.record, deploy.record)).publish({"a": titled("Song", WREN)})
    assert both.answers() == dict.fromkeys(["/wren/", "/birds/", "/song/"], "/song/")
    assert list(both.record.ids) == [Owner("a.md")]
    assert len(both.record.pages) == 1


def test_a_decision_outranks_deploys_that_its_laptop_never_saw():
    start = Timeline().publish({"a": titled("One", WREN)}).record
    deploys = play(Timeline(record=start), [{"a": titled(each, WREN)} for each in ("Two", "Three")])
    laptop = Timeline(record=start).publish({}).retire("/one/")
    both = Timeline(record=join(deploys.record, laptop.record)).publish({})
    assert both.answers() == {"/one/": 410, "/two/": 410, "/three/": 410}


def test_a_section_is_not_the_one_in_its_place_that_has_only_its_template(timeline):
    note = prose("note", 100)
    steps = [
        {"a": f"## {name}\n{prose(name, 5)} {note}", "b": f"{GULL}\n{note}"} for name in ("x", "y")
    ]
    assert play(timeline, steps).anchors() == {"/a/#x": LOST}
