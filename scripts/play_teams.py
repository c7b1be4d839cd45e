"""Play teams' random histories under the oracle, and report the faults and the questions.

play_teams.py 2000                   fresh seeds, on the stand-in generator
play_teams.py 200 --on mkdocs        with real builds
play_teams.py 20 --first 7004        the seeds from 7004 to 7023
play_teams.py 1 --first 7004 --team plain --keep DIR
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(REPOSITORY), str(REPOSITORY / "tests")]
histories, tools = import_module("support.histories"), import_module("support.tools")


class Game(NamedTuple):
    generator: str
    team: str
    seed: int


class Score(NamedTuple):
    counts: Counter[Any]
    kind: str
    """Of the first fault, or empty if there was none."""
    fault: str
    story: str


def play_in(folder: Path, game: Game) -> Score:
    history = histories.play(*game, folder.resolve())
    if history.fault is None:
        return Score(history.counts, "", "", history.story())
    fault = str(history.fault).splitlines()[0]
    return Score(history.counts, history.fault.kind, fault, history.story())


def play(game: Game) -> Score:
    with tempfile.TemporaryDirectory(prefix="team-") as folder:
        return play_in(Path(folder), game)


def play_all(games: list[Game], jobs: int, *, is_brief: bool) -> list[Score]:
    scores = []
    with ProcessPoolExecutor(jobs) as pool:
        for game, score in zip(games, pool.map(play, games), strict=True):
            scores.append(score)
            if score.fault:
                print(f"{game.seed} {game.team}, step {score.counts['steps']}: {score.fault}")
                if not is_brief:
                    again = f"1 --first {game.seed} --team {game.team} --on {game.generator}"
                    print(f"{score.story}\nTo play it again: {sys.argv[0]} {again} --keep DIR\n")
                sys.stdout.flush()
    return scores


def report(games: list[Game], scores: list[Score], seconds: float) -> None:
    faults = Counter(score.kind for score in scores if score.kind)
    passed = len(scores) - faults.total()
    print(f"\nHistories: {passed} passed, {faults.total()} failed, in {seconds:.0f} s")
    for team, played in Counter(game.team for game in games).items():
        failed = [g.seed for g, s in zip(games, scores, strict=True) if g.team == team and s.kind]
        print(f"  {team}: {played - len(failed)} passed, failed seeds: {failed or 'none'}")
    for kind, number in faults.most_common():
        print(f"  {number:5}  {kind}")
    counts = sum((score.counts for score in scores), Counter[Any]())
    renames, asked = counts["renames"], counts["questions", "renamed page"]
    print(
        f"Steps: {counts['steps']}, with {counts['builds']} builds and {counts['outages']} outages"
    )
    print(f"Renames: {renames}, of which {asked} were asked about ({asked / (renames or 1):.1%})")
    for heading in ("questions", "URLs", "deep links", "files"):
        parts = [f"{key[1]} {n}" for key, n in counts.items() if key[:1] == (heading,)]
        print(f"{heading[0].upper()}{heading[1:]}: {', '.join(sorted(parts)) or 'none'}")
    print(f"Needless questions: {counts['needless questions']}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("number", type=int, metavar="N", help="how many histories to play")
    parser.add_argument(
        "--first",
        type=int,
        default=random.randrange(10**6, 10**9),
        metavar="SEED",
        help="the first seed (default: one drawn at random)",
    )
    parser.add_argument("--on", choices=histories.GENERATORS, default="stand-in")
    parser.add_argument(
        "--team",
        choices=histories.TEAMS,
        action="append",
        help="may be repeated; the teams share out the seeds (default: all)",
    )
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--brief", action="store_true", help="print faults without their stories")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="leave one history's repository in a new folder"
    )
    options = parser.parse_args()
    if options.number < 1 or options.jobs < 1:
        parser.error("N and --jobs must be 1 or more")
    if options.on == "pelican" and set(options.team or ()) - {"plain"}:
        parser.error("only the plain team plays on Pelican")
    if options.keep and (options.number != 1 or options.keep.exists()):
        parser.error("--keep takes one history, and a folder that does not exist yet")
    return options


def main() -> int:
    options = parse_options()
    teams = options.team or (["plain"] if options.on == "pelican" else list(histories.TEAMS))
    seeds = range(options.first, options.first + options.number)
    games = [Game(options.on, teams[seed % len(teams)], seed) for seed in seeds]
    print(f"Seeds {seeds[0]} to {seeds[-1]}, on {options.on}", flush=True)
    tools.work_in_memory()
    began = time.monotonic()
    if options.keep:
        scores = [play_in(options.keep, games[0])]
        print(f"{scores[0].story}\nThe repository is in {options.keep / 'project'}.")
    else:
        scores = play_all(games, options.jobs, is_brief=options.brief)
    report(games, scores, time.monotonic() - began)
    return int(any(score.fault for score in scores))


if __name__ == "__main__":
    sys.exit(main())
