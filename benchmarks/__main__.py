"""Runs the benchmarks that are named, or all, and prints each figure beside its target."""

import compileall
import os
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import big_history, server_load, sites
from benchmarks.measuring import RUNS, Job, compare, module, run

REPOSITORY = Path(__file__).parents[1]
OURS = {"urlhygiene": sites.EVERY_FEATURE}


def show(work: str, ratio: float, target: float, detail: str) -> None:
    verdict = "met" if ratio <= target else "MISSED"
    print(f"{work}: {ratio:.3g} (at most {target:g}: {verdict}). {detail}", flush=True)


def program(name: str) -> str:
    folders = [os.environ["PATH"], "/usr/sbin", str(REPOSITORY / ".venv-lychee/bin")]
    return shutil.which(name, path=os.pathsep.join(folders)) or sys.exit(f"{name} is not installed")


def mkdocs_job(folder: Path, name: str, *plugins: object) -> Job:
    return Job(
        module("mkdocs", "build", "-q", "-f", sites.mkdocs_config(folder, name, *plugins)), folder
    )


def material(folder: Path) -> None:
    lychee = program("lychee")
    sites.material(folder, 500)
    plain, ours = compare(mkdocs_job(folder, "plain"), mkdocs_job(folder, "ours", OURS))
    show("MkDocs, 500 pages, CPU", ours.seconds / plain.seconds, 1.15, f"{ours} against {plain}")

    output = folder / "plain"
    planted = [f"/planted-{n}/" if n % 2 else f"#planted-{n}" for n in range(10, 30)]
    for n, href in enumerate(planted):
        page = output / f"section-{n}/page-{n * 25}/index.html"
        page.write_text(page.read_text().replace("</article>", f'<a href="{href}">x</a></article>'))
    options = ["--offline", "--include-fragments", "--index-files", "index.html", "--no-progress"]
    theirs, ours = compare(
        Job([lychee, *options, "--root-dir", output, "plain/**/*.html"], folder, status=2),
        Job(module("urlhygiene", "check", "plain"), folder, status=1),
    )
    if missed := [
        h for h in planted for cost in (theirs, ours) if h.strip("/#") not in cost.output
    ]:
        sys.exit(f"a planted fault was missed: {missed}")
    size = sum(page.stat().st_size for page in output.rglob("*.html")) / 1e6
    detail = f"{ours} against {theirs}, on {size:.0f} MB; both found all {len(planted)} faults"
    show("check against lychee, CPU", ours.seconds / theirs.seconds, 0.2, detail)
    show("check, peak MB", ours.megabytes, 150, "")


def htmlproofer(folder: Path) -> None:
    sites.material(folder, 100)
    plain, ours, theirs = compare(
        mkdocs_job(folder, "plain"),
        mkdocs_job(folder, "ours", OURS),
        mkdocs_job(folder, "theirs", {"htmlproofer": {"validate_external_urls": False}}),
    )
    ratio = (ours.seconds - plain.seconds) / (theirs.seconds - plain.seconds)
    detail = f"{ours} with us, {theirs} with it, {plain} with neither"
    show("MkDocs, 100 pages, added CPU against htmlproofer's", ratio, 0.1, detail)


def pelican(folder: Path) -> None:
    sites.blog(folder, 1000)
    setups = {"plain": [], "ours": ["pelican_urlhygiene"], "theirs": ["seo", "sitemap"]}
    plain, ours, theirs = compare(
        *(
            Job(module("pelican", "-s", sites.pelican_config(folder, name, plugins)), folder)
            for name, plugins in setups.items()
        )
    )
    detail = f"{ours} against {plain}; with pelican-seo and pelican-sitemap {theirs}"
    show("Pelican, 1,000 posts, CPU", ours.seconds / plain.seconds, 1.2, detail)


def scaling(work: str, size: int, job: Callable[[Path, int], Job], folder: Path) -> str:
    small, large = compare(job(folder / "small", size // 10), job(folder / "large", size))
    show(f"{work} against a tenth, CPU", large.seconds / small.seconds, 12, f"{large}; {small}")
    show(f"{work} against a tenth, memory", large.megabytes / small.megabytes, 12, "")
    return large.output


def small_pages(folder: Path) -> None:
    def job(where: Path, size: int) -> Job:
        sites.small_pages(where, size)
        return Job(module("urlhygiene", "check", "."), where)

    scaling("check on 10,000 pages", 10_000, job, folder)


def apply(folder: Path) -> None:
    """A first run, a run with nothing to do, and one after ten pages were renamed and edited."""
    public, kept = folder / "public", [folder / "urls.lock", folder / "urls.snapshot"]
    sites.built_pages(public, 10_000)
    check, command = (
        Job(module("urlhygiene", "check", "public"), folder),
        module("urlhygiene", "apply", "public"),
    )

    def forget() -> None:
        for path in kept:
            path.unlink(missing_ok=True)

    def measure(name: str, prepare: Callable[[], None]) -> str:
        theirs, ours = compare(check, Job(command, folder, prepare=prepare))
        work = f"apply on 10,000 pages, {name}"
        show(f"{work}, against check", ours.seconds / theirs.seconds, 2, f"{ours}; {theirs}")
        show(f"{work}, peak MB", ours.megabytes, 250, "")
        return ours.output

    measure("first run", forget)
    measure("unchanged", lambda: None)
    before = {path: path.read_bytes() for path in kept}

    def rewind() -> None:
        for path, data in before.items():
            path.write_bytes(data)

    shutil.rmtree(public)
    sites.built_pages(public, 10_000, renamed=10)
    if "10 moved" not in measure("ten renamed", rewind):
        sys.exit("not every page was followed")


def history_job(where: Path, size: int, *hosts: str) -> Job:
    prepare = partial(big_history.prepare, where, size)
    return Job(module("benchmarks.big_history", where, *hosts), REPOSITORY, prepare=prepare)


def history(folder: Path) -> None:
    scaling("History and host files for 100,000 URLs", 100_000, history_job, folder)


def following(folder: Path) -> None:
    def job(where: Path, size: int) -> Job:
        sites.moved_files(where, size)
        return Job(module("urlhygiene", "plan"), where)

    if "move 5,000 pages, add 0 and lose 0" not in scaling(
        "Following 5,000 files", 5000, job, folder
    ):
        sys.exit("not every file was followed")


def long_lists(folder: Path) -> None:
    """Inputs that are long in one place, where a loop inside a loop would show."""

    def site(where: Path, page: str) -> None:
        sites.write(where / "mkdocs.yml", "site_name: Site\nplugins: [urlhygiene]\n")
        sites.write(where / "docs/index.md", page)

    def forget(where: Path) -> Callable[[], None]:
        return partial((where / "urls.lock").unlink, missing_ok=True)

    def aliases(where: Path, size: int) -> Job:
        site(where, f"---\naliases: {[f'/old-{n}/' for n in range(size)]}\n---\n")
        return Job(module("mkdocs", "build", "-q"), where)

    def chain(where: Path, size: int) -> Job:
        site(where, "# Home\n")
        rows = [f"/old-{n + 1}/,/old-{n}/\n" for n in range(size)]
        sites.write(where / "list.csv", "".join(["/old-0/,/\n", *rows]))
        return Job(module("urlhygiene", "import", "list.csv"), where, prepare=forget(where))

    def spaces(where: Path, size: int) -> Job:
        sites.write(where / "index.html", f'<img srcset="{" " * size}">')
        return Job(module("urlhygiene", "check", "."), where)

    scaling("10,000 aliases of one page", 10_000, aliases, folder / "aliases")
    scaling("An import chain of 30,000", 30_000, chain, folder / "chain")
    scaling("100,000 spaces in a srcset", 100_000, spaces, folder / "spaces")


def requests(size: int) -> list[tuple[list[str], int]]:
    """2,000 paths that match no rule of a `history_job`, and 2,000 old URLs."""
    slugs = [
        (n, sites.words(n, 3).replace(" ", "-")) for n in (k * size // 2000 for k in range(2000))
    ]
    return [
        ([f"/blog/{slug}-x{n}/" for n, slug in slugs], 404),
        ([f"/blog/{slug}-{n}/" for n, slug in slugs], 301),
    ]


def nginx(folder: Path) -> None:
    run(history_job(folder, 100_000, "nginx"))
    batches = requests(100_000)
    miss, hit = server_load.milliseconds(server_load.nginx, program("nginx"), folder, *batches)
    show("nginx with 100,000 redirects, ms of CPU for a miss", miss, 1, f"A hit takes {hit:.2f}")


def servers(folder: Path) -> None:
    folder.chmod(0o755)
    setups = {
        "nginx": (server_load.nginx, "nginx", {1000: 1, 10_000: 4}),
        "Apache": (server_load.apache, "apache2", {1000: 4, 10_000: 50}),
        "Caddy": (server_load.caddy, "caddy", {1000: 1, 10_000: 4}),
    }
    for size in (1000, 10_000):
        where = folder / str(size)
        run(history_job(where, size, "nginx", "apache", "caddy"))
        sites.write(where / "site/live/index.html", "Text.")
        batches = [(["/live/"] * 2000, 200), *requests(size)]
        for name, (command, binary, targets) in setups.items():
            rounds = [
                server_load.milliseconds(command, program(binary), where, *batches)
                for _ in range(RUNS)
            ]
            page, miss, hit = costs = list(map(median, zip(*rounds, strict=True)))
            work = f"{name} with {size:,} redirects, ms of CPU for the dearest request"
            detail = f"A page takes {page:.2f}, a miss {miss:.2f}, a redirect {hit:.2f}"
            show(work, max(costs), targets[size], detail)


BENCHMARKS = {
    each.__name__: each
    for each in (
        *(material, htmlproofer, pelican, small_pages, apply, history, following, long_lists),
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
