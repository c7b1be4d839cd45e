"""Whatever a team does, each published URL, deep link and file leads where it did.

`scripts/play_teams.py` plays other seeds.
"""

import pytest
from support import histories

ONCE_WRONG = [3141, 3271, 3434, 3450, 3454, 3611, 3665, 3756, 3878, 3925, 4119, 5009, 7004]
"""A file is reused or swapped, a split is squashed or reverted, a merge doubles a line."""
ONCE_BROKEN = [1057, 1137, 1169, 1237, 7006, 7019]
"""A download's old URL is lost, a live section's link breaks."""


@pytest.mark.parametrize(
    ("generator", "team"), [("mkdocs", "deep"), ("mkdocs", "web"), ("pelican", "plain")]
)
def test_with_real_builds(generator, team, tmp_path):
    play(generator, team, 0, tmp_path)


@pytest.mark.parametrize(
    ("team", "seed"),
    [
        ("shallow", 6006),
        ("shallow", 778990770),
        ("web", 4051),
        ("web", 778990315),
        ("plain", 510148424),
        ("web", 736000095),
        ("web", 733001079),
        ("lifelike-shallow", 763000253),
        ("rewriting", 100),
        ("rewriting", 739000129),
        ("rewriting", 752000422),
        ("rewriting-shallow", 736000241),
        ("rewriting-shallow", 736000421),
        ("rewriting-shallow", 739000319),
        ("deep", 778989537),
        ("deep", 733000897),
        ("lifelike", 463194754),
        ("lifelike", 738000133),
        ("lifelike", 5062),
        ("lifelike", 31370),
        ("lifelike", 733000075),
        ("lifelike", 733001011),
        ("lifelike", 742000210),
        ("deep", 91022),
        ("lifelike-shallow", 20109),
        ("lifelike-shallow", 412310564),
        ("lifelike-shallow", 720000035),
    ],
)
def test_other_teams_on_the_stand_in(team, seed, tmp_path):
    play("stand-in", team, seed, tmp_path)


@pytest.mark.parametrize("seed", ONCE_WRONG)
def test_histories_that_once_ended_at_a_wrong_page(seed, tmp_path):
    play("stand-in", "plain", seed, tmp_path)


@pytest.mark.parametrize("seed", ONCE_BROKEN)
def test_histories_that_once_broke_a_deep_link_or_a_file(seed, tmp_path):
    play("stand-in", "deep", seed, tmp_path)


def play(generator, team, seed, folder):
    history = histories.play(generator, team, seed, folder)
    if history.fault:
        pytest.fail(f"{history.fault}\n\n{history.story()}", pytrace=False)
    assert history.counts["URLs", "live"]
