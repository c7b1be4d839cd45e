"""CPU time and peak memory of commands, as medians of runs made in turn."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

from benchmarks import sampling

REPOSITORY = Path(__file__).parents[1]
RUNS = int(os.environ.get("RUNS", "3"))


@dataclass(frozen=True)
class Job:
    command: Sequence[str | Path]
    folder: Path
    status: int = 0
    prepare: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Cost:
    seconds: float
    """User and system time, with that of child processes."""
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def module(name: str, *arguments: str | Path) -> list[str | Path]:
    return [sys.executable, "-m", name, *arguments]


def run(job: Job) -> Cost:
    job.prepare()
    with TemporaryFile("w+") as log:
        process = subprocess.Popen(job.command, cwd=job.folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode != job.status:
        raise SystemExit(f"{job.command} exited {process.returncode}:\n{output[-3000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def compare(*jobs: Job, rounds: int = RUNS) -> list[Cost]:
    """The jobs take turns, so that a slow minute of the machine falls on all of them."""
    turns = [[run(job) for job in jobs] for _ in range(rounds)]
    return [
        Cost(median(c.seconds for c in costs), median(c.megabytes for c in costs), costs[-1].output)
        for costs in zip(*turns, strict=True)
    ]


def share(job: Job) -> tuple[float, str]:
    """What we add to a `module` job, as a part of its own time, and that run's profile."""
    python, _, *arguments = job.command
    sampled = replace(job, command=[python, sampling.__file__, *arguments])
    lines = (run(sampled).output.rpartition(sampling.LABEL)[2].split(None, 1) for _ in range(RUNS))
    return sorted((float(part), profile.strip()) for part, profile in lines)[RUNS // 2]


def show(work: str, ratio: float, target: float, detail: str) -> None:
    verdict = "met" if ratio <= target else "MISSED"
    print(f"{work}: {ratio:.3g} (at most {target:g}: {verdict}). {detail}", flush=True)


def program(name: str) -> str:
    folders = [os.environ["PATH"], "/usr/sbin", str(REPOSITORY / ".venv-lychee/bin")]
    return shutil.which(name, path=os.pathsep.join(folders)) or sys.exit(f"{name} is not installed")
