"""The simulated team's oracle, on made-up deploys: it must catch what it is there to catch."""

from collections import Counter
from itertools import count

import pytest
from support.deep_oracle import DeepOracle
from support.oracle import FaultError
from support.visitor import Visitor

ONE, TWO = "<p>marker1x</p>", "<p>marker2x</p>"
SECTION = '<h2 id="old">Old</h2><p>section3x with some words</p>'
MOVED = '<p id="old" data-moved><a href="/b/#old">Old</a></p>'
HANDOVER = "/a/ belonged to docs/a.md, and now shows docs/c.md."


@pytest.fixture
def deploy(tmp_path):
    oracle, numbers = DeepOracle(Counter()), count()

    def deploy(redirects="", *, told="", retired=(), **pages):
        output = tmp_path / str(next(numbers))
        for name, html in pages.items():
            (output / name).mkdir(parents=True)
            (output / name / "index.html").write_text(f"<body>{html}</body>")
        (output / "_redirects").write_text(redirects)
        oracle.backlog.told += told
        oracle.backlog.retired += retired
        oracle.check(Visitor(output))

    return deploy


def test_a_410_needs_the_teams_word(deploy):
    deploy(a=ONE, b=TWO)
    with pytest.raises(FaultError, match="410 that nobody ordered"):
        deploy("/a/ /404.html 410", b=TWO)


def test_a_410_ends_when_the_page_is_back(deploy):
    deploy(a=ONE, b=TWO)
    deploy("/a/ /404.html 410", b=TWO, retired=["marker1x"])
    with pytest.raises(FaultError, match="410 for a live page"):
        deploy("/a/ /404.html 410", b=TWO, c=ONE)


def test_a_page_that_was_back_must_be_retired_again(deploy):
    deploy(a=ONE, b=TWO)
    deploy("/a/ /404.html 410", b=TWO, retired=["marker1x"])
    deploy(a=ONE, b=TWO)
    with pytest.raises(FaultError, match="410 that nobody ordered"):
        deploy("/a/ /404.html 410", b=TWO)


def test_a_handover_must_be_announced(deploy):
    deploy(a=ONE)
    with pytest.raises(FaultError, match="taken over in silence"):
        deploy(a=TWO, b=ONE)


def test_a_notice_does_not_excuse_a_404(deploy):
    deploy(a=ONE)
    with pytest.raises(FaultError, match="404 for a live page"):
        deploy(b=ONE, told=HANDOVER)


def test_a_url_is_held_to_its_new_page(deploy):
    deploy(a=ONE)
    deploy(a=TWO, b=ONE, told=HANDOVER)
    with pytest.raises(FaultError, match="301 to another page"):
        deploy("/a/ /b/ 301", b=ONE, c=TWO)


def test_a_finding_excuses_only_its_own_link(deploy):
    deploy(a=ONE + SECTION)
    with pytest.raises(FaultError, match="section lost in silence"):
        deploy(a=ONE, told="[anchor-lost]\nurlhygiene retire '/a/#other'")


def test_no_finding_excuses_a_link_to_a_live_section(deploy):
    deploy(a=ONE + SECTION, b=TWO)
    with pytest.raises(FaultError, match="dead link to a live section"):
        deploy(a=ONE, b=TWO + SECTION, told="[anchor-lost]\nurlhygiene retire '/a/#old'")


def test_a_link_follows_its_section_though_another_page_has_its_url(deploy):
    deploy(a=ONE + SECTION)
    deploy(a=TWO + MOVED, b=ONE + SECTION, told=HANDOVER)
    with pytest.raises(FaultError, match="dead link to a live section, at a reused URL"):
        deploy(a=TWO, b=ONE + SECTION)
