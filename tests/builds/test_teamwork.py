"""Whatever a team does, each URL that main published is live with its page, one hop from it,
gone by the team's word, or reported.

`TEAM_SEEDS=100:600` runs those seeds in place of the first, and prints the counts with `-rP`.
"""

import os

import pytest
from support.deep_team import DeepTeam
from support.deploys import static_host
from support.in_process import InProcessMkDocs
from support.sites import Pelican
from support.team import Team
from support.web_team import WebTeam

SEEDS = range(*map(int, os.environ.get("TEAM_SEEDS", "0:1").split(":")))
ONCE_WRONG = [3141, 3271, 3434, 3450, 3454, 3611, 3665, 3756, 3878, 3925, 4119, 5009]
"""A file is reused or swapped, a split is squashed or reverted, a merge doubles a line."""
STEPS = 16


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("generator", [InProcessMkDocs, Pelican], ids=["mkdocs", "pelican"])
def test_no_url_breaks_unnoticed(generator, seed, tmp_path):
    work(Team(generator(tmp_path), seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_nor_does_a_deep_link_or_a_file(seed, tmp_path):
    work(DeepTeam(InProcessMkDocs(tmp_path), seed))


@pytest.mark.parametrize("seed", ONCE_WRONG)
def test_histories_that_once_ended_at_a_wrong_page(seed, tmp_path):
    work(Team(InProcessMkDocs(tmp_path), seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_nor_with_only_the_published_snapshot(seed, tmp_path):
    with static_host(tmp_path / "www") as host:
        work(WebTeam(InProcessMkDocs(tmp_path / "project"), seed, host))


def work(team):
    try:
        for _ in range(STEPS):
            team.step()
    except BaseException as error:
        error.add_note("\n".join(team.log))
        raise
    print(f"\ncounts {dict(team.counts)}")
    assert team.counts["live"]
