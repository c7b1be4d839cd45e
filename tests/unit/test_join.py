"""`join` gives one result whatever the order of its copies, and however often one is repeated."""

from hypothesis import given
from hypothesis import strategies as st

from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.matching.text import Text
from urlhygiene.record import copies, lock_format, snapshot_format
from urlhygiene.record.facts import Fact, Revision
from urlhygiene.record.model import Record, join
from urlhygiene.record.targets import GONE, NoTarget, PageLink, UrlTarget
from urlhygiene.record.values import (
    Holder,
    LastFile,
    LastPlace,
    LastSection,
    LastText,
    RecordedPage,
)
from urlhygiene.site.owner import Owner

# Few keys and few revisions, so that copies often disagree at one revision.
ids = st.sampled_from(["a" * 10, "b" * 10, "c" * 10])
urls = st.sampled_from(["/a/", "/b/", "/c.html"])
owners = st.sampled_from([Owner("a.md"), Owner("my b.md")])
targets = st.just(GONE) | st.builds(UrlTarget, urls) | st.builds(PageLink, ids)
texts = st.sampled_from([Text("a b c d"), Text("e f g h")])
prints = texts.map(Fingerprint.of)
section_prints = texts.map(lambda text: Fingerprint.of(text, is_section=True))
revisions = st.builds(Revision, st.integers(0, 1), st.integers(1, 2))


def tables(keys, values):
    return st.dictionaries(keys, st.builds(Fact, revisions, values), max_size=3)


records = st.builds(
    Record,
    pages=tables(
        ids, st.builds(RecordedPage, owners, urls, urls, st.booleans(), st.none() | targets)
    ),
    holders=tables(urls, st.builds(Holder, ids, st.booleans()) | st.just(Holder())),
    old_anchors=tables(urls.map("{}#x".format), targets | st.sampled_from(NoTarget)),
    texts=tables(ids, st.builds(LastText, owners, prints)),
    places=tables(ids, st.builds(LastPlace, urls, st.sampled_from(["0", "1"]))),
    sections=tables(
        st.tuples(ids, st.just("x")),
        st.builds(LastSection, st.just(1.0), st.just(2), st.booleans(), section_prints),
    ),
    files=tables(urls, st.builds(LastFile, st.sampled_from(["0", "1"]), st.booleans())),
)


@given(st.lists(records, max_size=4), st.randoms())
def test_order_and_repeats_make_no_difference(some, random):
    shuffled = [*some, *random.choices(some, k=len(some))]
    random.shuffle(shuffled)
    assert join(*shuffled) == join(*some)


@given(records, records, records)
def test_grouping_makes_no_difference(one, two, three):
    assert join(join(one, two), three) == join(one, join(two, three)) == join(one, two, three)


@given(records, records)
def test_each_key_keeps_its_highest_revision(one, other):
    for name, table in join(one, other).tables().items():
        sides = getattr(one, name), getattr(other, name)
        assert table.keys() == sides[0].keys() | sides[1].keys()
        for key, fact in table.items():
            assert fact.revision == max(side[key].revision for side in sides if key in side)


@given(records, urls, ids)
def test_a_later_fact_wins_over_the_copy_that_it_came_from(record, url, page_id):
    later = record.put(holders={url: Holder(page_id)})
    assert join(record, later) == later


def whole(record):
    """Drop the URLs of pages that it lacks, as no build writes one."""
    dangling = {
        url for url, (_, each) in record.holders.items() if each.page not in ("", *record.pages)
    }
    return record.without_urls(dangling).pruned()


@given(records.map(whole), records.map(whole))
def test_keeping_both_sides_of_a_conflict_is_a_join(one, other):
    lock, snapshot = (
        form.dump({"": one}) + form.dump({"": other}) for form in (lock_format, snapshot_format)
    )
    read = copies.by_version(lock_format.read(lock, "urls.lock"), lock_format.FORMAT, snapshot)
    assert read[""].numbered == join(one, other)
