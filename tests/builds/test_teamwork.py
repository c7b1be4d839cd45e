"""Whatever a team does, each URL that main published is live with its page, one hop from it,
gone by the team's word, or reported.

`TEAM_SEEDS=100:600` runs those seeds in place of the first few, and prints the counts with `-rP`.
"""

import os

import pytest
from support.in_process import InProcessMkDocs
from support.sites import Pelican
from support.team import Team

SEEDS = range(*map(int, os.environ.get("TEAM_SEEDS", "0:2").split(":")))
STEPS = 16


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("generator", [InProcessMkDocs, Pelican], ids=["mkdocs", "pelican"])
def test_no_url_breaks_unnoticed(generator, seed, tmp_path):
    team = Team(generator(tmp_path), seed)
    try:
        for _ in range(STEPS):
            team.step()
    except BaseException as error:
        error.add_note("\n".join(team.log))
        raise
    print(f"\ncounts {dict(team.counts)}")
    assert team.counts["live"]
