"""The ranker, in memory. The 404 page's script is held to the same table of cases."""

import json
import random

import pytest
from support.sites import prose
from support.tools import REPOSITORY

from urlhygiene import urls
from urlhygiene.ranking.offers import Offer
from urlhygiene.ranking.ranker import DeadUrl, Ranker

TABLE = json.loads((REPOSITORY / "tests/cases/ranking.json").read_text())
OFFERS = [Offer(url, title) for url, title in TABLE["pages"].items()]


@pytest.mark.parametrize(("url", "picks"), TABLE["cases"].items())
def test_by_the_words_of_a_path(url, picks):
    assert list(Ranker(OFFERS).rank(DeadUrl(urls.respell(url))).picks) == picks


def test_the_order_of_pages_changes_no_first_pick():
    shuffled = random.Random(1).sample(OFFERS, len(OFFERS))
    for url in TABLE["cases"]:
        one, other = (Ranker(each).rank(DeadUrl(url)) for each in (OFFERS, shuffled))
        assert (sorted(one.picks), one.confidence) == (sorted(other.picks), other.confidence)


def test_siblings_decide_between_namesakes():
    moves = [(f"/manual/{name}/", "/reference/cli/") for name in "abc"]
    picks = Ranker(OFFERS, moves).rank(DeadUrl("/manual/configuration/")).picks
    assert picks[0] == "/reference/configuration/"


def test_an_old_text_finds_its_subject_and_casts_doubt_on_a_namesake():
    ranker = Ranker(OFFERS, read=lambda offer: prose(offer.url.replace("/", "").replace("-", "")))
    assert ranker.rank(DeadUrl("/x/", text=prose("referencecli"))).picks == ["/reference/cli/"]
    same, other = (DeadUrl("/guide/install.html", text=prose(e)) for e in ("guideinstall", "zzz"))
    assert (ranker.rank(same).confidence, ranker.rank(other).confidence) == ("sure", "likely")


def test_a_page_that_became_a_section_and_an_id_that_is_gone():
    ids = {"/guide/": {"proxy-settings", "creating-a-project"}, "/reference/cli/": {"exit-codes"}}
    ranker = Ranker(OFFERS, ids=lambda offer: ids.get(offer.url, ()))
    assert ranker.rank(DeadUrl("/guide/proxy_settings/")).picks == ["/guide/#proxy-settings"]
    assert ranker.rank_sections("/guide/", "create-project").picks == ["/guide/#creating-a-project"]
    assert ranker.rank_sections("/guide/", "exit-codes").picks == ["/reference/cli/#exit-codes"]
    assert ranker.rank_sections("/guide/", "banana").picks == []
