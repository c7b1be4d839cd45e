"""Runs the benchmarks that are named, or all, and prints each figure beside its target."""

import compileall
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.everyday import commits, htmlproofer, material, pelican, start_up
from benchmarks.large import apply, following, history, long_lists, rebuilds, small_pages
from benchmarks.measuring import REPOSITORY
from benchmarks.serving import nginx, servers

BENCHMARKS = {
    each.__name__: each
    for each in (
        *(material, htmlproofer, pelican, commits, start_up),
        *(small_pages, apply, history, following, rebuilds, long_lists),
        *(nginx, servers),
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    # An installed package has its bytecode, and so do the peers.
    for package in ("urlhygiene", "mkdocs_urlhygiene", "pelican_urlhygiene"):
        compileall.compile_dir(REPOSITORY / package, quiet=1)
    for chosen in sys.argv[1:] or BENCHMARKS:
        with TemporaryDirectory() as scratch:
            BENCHMARKS[chosen](Path(scratch))
