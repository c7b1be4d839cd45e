"""Our share of one run's CPU time: `python benchmarks/sampling.py MODULE [ARGUMENT...]`.

Two runs of a build can differ by more than we add to it. So this one is interrupted every few
milliseconds, and the time since the last sample counts as ours if our code is on the stack. Our
imports count too, and so does every child process.
"""

import os
import runpy
import signal
import sys
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from traceback import walk_stack
from types import CodeType, FrameType

LABEL = "Share added:"
_OURS = tuple(f"{package}{os.sep}" for package in Path(__file__).parents[1].glob("*urlhygiene"))
_FOR_THE_GENERATOR = {"convert"}
"""In `internals.py`: it has Pelican render a post, as Pelican would without us."""


@cache
def _part(code: CodeType) -> str | None:
    """The part of the profile that a function starts. Empty if the time is the generator's."""
    if not code.co_filename.startswith(_OURS):
        return None
    path = Path(code.co_filename)
    if path.name == "internals.py" and code.co_name in _FOR_THE_GENERATOR:
        return ""
    return "imports" if code.co_name == "<module>" else path.parent.name


class Sampler:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._last = 0.0

    def sample(self, _signal: int, frame: FrameType | None) -> None:
        spent = time.thread_time() - self._last
        parts = [part for each, _ in walk_stack(frame) if (part := _part(each.f_code)) is not None]
        self.seconds["imports" if "imports" in parts else parts[0] if parts else ""] += spent
        self._last = time.thread_time()

    def report(self) -> str:
        times = os.times()
        ours = {**self.seconds, "children": times.children_user + times.children_system}
        theirs = ours.pop("")
        largest = sorted(ours.items(), key=lambda part: -part[1])[:8]
        profile = ", ".join(f"{name} {seconds / theirs:.1%}" for name, seconds in largest)
        return f"{LABEL} {sum(ours.values()) / theirs:.4f} {profile}"


if __name__ == "__main__":
    sampler = Sampler()
    signal.signal(signal.SIGPROF, sampler.sample)
    signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002)
    del sys.argv[0], sys.path[0]
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(sampler.report())
