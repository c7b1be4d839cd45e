"""Plays one seed's history, for the tests and for `scripts/play_teams.py`."""

import gc
import io
import traceback
from collections import Counter
from contextlib import ExitStack, redirect_stdout
from typing import NamedTuple

import pytest

from support.deep_team import DeepTeam
from support.deploys import static_host
from support.in_process import InProcessMkDocs
from support.lifelike_team import LifelikeTeam, ShallowLifelikeTeam
from support.oracle import FaultError
from support.rewriting_team import RewritingTeam, ShallowRewritingTeam, WebRewritingTeam
from support.shallow_team import ShallowTeam
from support.sites import Pelican
from support.stand_in_site import StandIn
from support.team import Team
from support.web_team import WebTeam

STEPS = 16
GENERATORS = {"stand-in": StandIn, "mkdocs": InProcessMkDocs, "pelican": Pelican}
TEAMS = {
    "plain": Team,
    "deep": DeepTeam,
    "shallow": ShallowTeam,
    "web": WebTeam,
    "rewriting": RewritingTeam,
    "rewriting-shallow": ShallowRewritingTeam,
    "rewriting-web": WebRewritingTeam,
    "lifelike": LifelikeTeam,
    "lifelike-shallow": ShallowLifelikeTeam,
}


class History(NamedTuple):
    counts: Counter
    log: list
    fault: FaultError | None

    def story(self):
        """Return each edit, what builds said and the team answered, and the fault."""
        cause = self.fault and self.fault.__cause__
        ending = traceback.format_exception(cause) if cause else [str(self.fault or "No fault.")]
        return "\n".join([*self.log, "".join(ending)])


def play(generator, team, seed, folder):
    """Play until the first fault. The repository is left in `folder / "project"`."""
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(io.StringIO()))  # a pull request's annotations
        host = [stack.enter_context(static_host(folder / "www"))] if team.endswith("web") else []
        players = TEAMS[team](GENERATORS[generator](folder / "project"), seed, *host)
        fault = None
        try:
            players.play(STEPS)
        except FaultError as error:
            fault = error
        except (Exception, pytest.fail.Exception) as error:
            fault = FaultError("crash", repr(error))
            fault.__cause__ = error
    gc.collect()  # a build leaves that to the next in its session, and these have one each
    return History(players.counts, players.log, fault)
