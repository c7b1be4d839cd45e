"""What holds on every host, tried on its real engine with one host's files at a time."""

import tempfile
from pathlib import Path
from urllib.parse import quote

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.engine import USERS_NEW, USERS_OLD
from support.engines import ENGINES
from support.host_files import deploy, entry
from support.servers import Answer

from urlhygiene import urls
from urlhygiene.hosts import HOSTS
from urlhygiene.hosts.host import Ability

REFRESH_PAGE = ["html", "head", "meta", "meta", "title", "link", "meta", "body", "p", "a", "script"]

segments = st.one_of(
    st.text(" \"'$;{}#%?*:\\&<>+,=@|^[]()~`.aAé東я😀", min_size=1, max_size=6),
    st.sampled_from(
        ["x" * 200, "東" * 80, "About", "about", ":splat", "*", "$uri", "%2F", "e\u0301"]
    ),
    st.sampled_from(['";return 200;"', "</a><script>x", " 200! # /* ", "%0D%0ASet-Cookie: a"]),
    st.sampled_from(["{$HOME}", "{path}", "%{HTTP_HOST}", "${HOME}", "$1", "a [F]", "a\\", "<<A"]),
).filter(lambda name: not {".", ".."} & set(name.split("\\")) and not name.startswith("."))
paths = st.lists(segments, min_size=1, max_size=2).map(lambda parts: f"/{'/'.join(parts)}/")


@pytest.fixture(scope="module", params=ENGINES, ids=lambda kind: kind.__name__)
def engine(request):
    with request.param() as running:
        yield running


@settings(max_examples=60)
@given(
    pages=st.lists(
        paths, min_size=1, max_size=4, unique_by=lambda path: urls.ignoring_case(urls.escape(path))
    ),
    olds=st.lists(st.tuples(paths, st.integers(-1, 3)), max_size=10, unique_by=lambda row: row[0]),
    base=st.sampled_from(["", "/sub"]),
    data=st.data(),
)
def test_each_old_url_takes_one_hop_and_nothing_can_be_injected(engine, pages, olds, base, data):
    olds = {old: number for old, number in olds if old not in pages and number < len(pages)}
    entries = [entry(urls.escape(old), f"p{n}", gone=n < 0) for old, n in olds.items()]
    variant = data.draw(st.sampled_from(engine.variants))
    options = {engine.host: variant} if variant else {}
    abilities = HOSTS[engine.host].abilities
    gone = Answer(410 if Ability.GONE in abilities else 404)
    folded = {urls.ignoring_case(urls.escape(page)) for page in pages}
    with tempfile.TemporaryDirectory() as folder:
        root, output = Path(folder), Path(folder, "site")
        output.mkdir()
        engine.add_users_rule(output, base)
        deploy(root, pages, entries, base=base, hosts=[engine.host, "html"], **options)
        assert engine.targets(root, output) <= {base + engine.spell(page) for page in pages}
        with engine.serve(root, output, base) as server:
            for page in pages:
                assert server.get(base + engine.spell(page)) == Answer(200)
            for old, number in olds.items():
                if Ability.CASE not in abilities and urls.ignoring_case(urls.escape(old)) in folded:
                    continue  # such a host serves the page without regard to case
                right = gone if number < 0 else Answer(301, base + engine.spell(pages[number]))
                rule = f"{base}{quote(old)}index.html {right.location} 301"
                is_fit = len(rule) <= engine.longest_rule and engine.can_reach(pages[number])
                if right != gone and not is_fit:
                    assert server.get(base + quote(old)) in (right, Answer(200))
                    continue
                for spelling in (old, old[:-1], f"{old}index.html"):
                    answer = server.get(base + quote(spelling))
                    # Without a rule, a host may add a slash to a folder that holds other files.
                    if right != Answer(404) or not (output / old[1:]).is_dir():
                        assert answer == right, spelling
            assert server.get(base + USERS_OLD) == Answer(302, USERS_NEW)
            assert server.get(f"{base}/never-published/") == Answer(404)
        for number, page in enumerate(pages):
            assert (output / page[1:] / "index.html").read_text() == f"p{number}"
        for file in output.rglob("index.html"):
            if file.is_file() and (text := file.read_text()).startswith("<"):
                assert [
                    element.tag for element in lxml.html.fromstring(text).iter()
                ] == REFRESH_PAGE


def test_a_browser_leaves_some_punctuation_raw(engine, tmp_path):
    deploy(tmp_path, ["/new/"], [entry("/a,b+c(d)/", "p0")], hosts=[engine.host])
    with engine.serve(tmp_path, tmp_path / "site") as server:
        assert server.get("/a,b+c(d)/") == server.get("/a%2Cb%2Bc%28d%29/") == (301, "/new/")
