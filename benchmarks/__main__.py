"""Runs the benchmarks that are named, or all, and prints each figure beside its target."""

import compileall
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.everyday import commits, htmlproofer, material, pelican, start_up
from benchmarks.large import (
    access_log,
    apply,
    following,
    history,
    huge_page,
    leftovers,
    long_lists,
    rebuilds,
    small_pages,
)
from benchmarks.measuring import REPOSITORY
from benchmarks.serving import nginx, servers

BENCHMARKS = {
    each.__name__: each
    for each in (
        *(material, htmlproofer, pelican, commits, start_up),
        *(small_pages, apply, huge_page, leftovers, history, following, rebuilds, long_lists),
        *(access_log, nginx, servers),
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    # An installed package has its bytecode, and so do the peers.
    for package in ("urlhygiene", "mkdocs_urlhygiene", "pelican_urlhygiene"):
        compileall.compile_dir(REPOSITORY / package, quiet=1)
    for chosen in sys.argv[1:] or BENCHMARKS:
        # A command's peak memory starts at that of its parent, so each gets a new parent.
        with TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as worker:
            worker.submit(BENCHMARKS[chosen], Path(scratch)).result()
