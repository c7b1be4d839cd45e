"""Our share of one run's CPU time: `python benchmarks/sampling.py MODULE [ARGUMENT...]`.

Two runs of a build can differ by more than we add to it. So this one is interrupted every few
milliseconds, and the time since the last sample counts as ours if our code is on the stack. Our
imports count too, and so does every child process.

A shared machine's speed changes from second to second, and our work comes in a few bursts. So each
sample is weighed by how long a fixed piece of work takes at that moment.
"""

import os
import runpy
import signal
import sys
import time
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import median
from traceback import walk_stack
from types import CodeType, FrameType

LABEL = "Share added:"
_INTERVAL = 0.002
_OURS = tuple(f"{package}{os.sep}" for package in Path(__file__).parents[1].glob("*urlhygiene"))
_FOR_THE_GENERATOR = {("internals.py", "convert"), ("utils.py", "pelican_open")}
"""Our reader has Pelican open and render a post, as Pelican would without us."""


@cache
def _part(code: CodeType) -> str | None:
    """The part of the profile that a function starts. Empty if the time is the generator's."""
    path = Path(code.co_filename)
    if (path.name, code.co_name) in _FOR_THE_GENERATOR:
        return ""
    if not code.co_filename.startswith(_OURS):
        return None
    return "imports" if code.co_name == "<module>" else path.parent.name


def _slowness() -> float:
    start = time.perf_counter()
    {str(number): [number] for number in range(200)}
    return time.perf_counter() - start


class Sampler:
    def __init__(self) -> None:
        self.work: dict[str, float] = defaultdict(float)
        self._slowness: list[float] = []
        self._last = 0.0

    def sample(self, _signal: int, frame: FrameType | None) -> None:
        spent = time.thread_time() - self._last
        parts = [part for each, _ in walk_stack(frame) if (part := _part(each.f_code)) is not None]
        self._slowness.append(min(_slowness(), _slowness()))
        part = "imports" if "imports" in parts else parts[0] if parts else ""
        self.work[part] += spent / median(self._slowness[-9:])
        self.wait()

    def wait(self) -> None:
        """For one interval at a time, so that no sample interrupts another."""
        self._last = time.thread_time()
        signal.setitimer(signal.ITIMER_PROF, _INTERVAL)

    def report(self) -> str:
        times = os.times()
        children = (times.children_user + times.children_system) / median(self._slowness)
        ours = {**self.work, "children": children}
        theirs = ours.pop("")
        largest = sorted(ours.items(), key=lambda part: -part[1])[:8]
        profile = ", ".join(f"{name} {work / theirs:.1%}" for name, work in largest)
        return f"{LABEL} {sum(ours.values()) / theirs:.4f} {profile}"


if __name__ == "__main__":
    sampler = Sampler()
    signal.signal(signal.SIGPROF, sampler.sample)
    sampler.wait()
    del sys.argv[0], sys.path[0]
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    finally:
        signal.signal(signal.SIGPROF, signal.SIG_IGN)
        print(sampler.report())
