"""Large sites and long lists, each against a tenth of its size."""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import big_history, sites
from benchmarks.measuring import REPOSITORY, Job, compare, module, run, show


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


def leftovers(folder: Path) -> None:
    """A run after every page was renamed, with the old files left in place."""

    def job(where: Path, size: int) -> Job:
        command = module("urlhygiene", "apply", "public")
        sites.built_pages(where / "public", size)
        run(Job(command, where))
        before = {path: path.read_bytes() for path in where.glob("urls.*")}
        sites.built_pages(where / "public", size, renamed=size)

        def rewind() -> None:
            for path, data in before.items():
                path.write_bytes(data)

        return Job(command, where, prepare=rewind)

    scaling("apply with 2,000 leftovers", 2000, job, folder)


def access_log(folder: Path) -> None:
    """`suggest` on a million lines with 20,000 dead URLs, against 5,000 pages."""

    def job(where: Path, size: int) -> Job:
        sites.titled_pages(where / "docs", size, is_changed=False)
        sites.write(where / "mkdocs.yml", "site_name: Site\nplugins: [urlhygiene]\n")
        dead = [f"/old/{sites.words(n % size, 2).replace(' ', '-')}-{n}/" for n in range(4 * size)]
        with (where / "access.log").open("w") as log:
            for n in range(200 * size):
                url, status = (dead[n // 2 % len(dead)], 404) if n % 2 else ("/", 200)
                request = f'"GET {url} HTTP/1.1" {status} 153 "-" "Mozilla/5.0 (X11; Linux x86_64)"'
                print(f"192.0.2.1 - - [01/Jan/2025:00:00:00 +0000] {request}", file=log)
        return Job(module("urlhygiene", "suggest", "access.log"), where)

    if scaling("suggest on a million lines", 5000, job, folder).count("/old/") != 20_000:
        sys.exit("not every dead URL has a row")


def history_job(where: Path, size: int, *hosts: str) -> Job:
    prepare = partial(big_history.prepare, where, size)
    return Job(module("benchmarks.big_history", where, *hosts), REPOSITORY, prepare=prepare)


def history(folder: Path) -> None:
    scaling("History and host files for 100,000 URLs", 100_000, history_job, folder)


def huge_page(folder: Path) -> None:
    sections = (
        f'<h2 id="s{n}">{sites.words((n, 1), 4)}</h2><p>{sites.words((n, 2), 120)} '
        f'<a href="#s{n // 2}">More</a></p>'
        for n in range(28_400)
    )
    page = f"<title>Page</title><main><h1>Page</h1>{''.join(sections)}</main>"
    sites.write(folder / "public/index.html", page)
    cost = run(Job(module("urlhygiene", "apply", "public", "--site-url", sites.URL), folder))
    show(f"apply on one page of {len(page) / 1e6:.0f} MB, peak MB", cost.megabytes, 250, str(cost))


def following(folder: Path) -> None:
    def job(where: Path, size: int) -> Job:
        sites.moved_files(where, size)
        return Job(module("urlhygiene", "plan"), where)

    if "move 5,000 pages, add 0 and lose 0" not in scaling(
        "Following 5,000 files", 5000, job, folder
    ):
        sys.exit("not every file was followed")


def rebuilds(folder: Path) -> None:
    """Builds that have much to follow: every page retitled, heading renamed or file moved."""

    def job(change: Callable[[Path, int, bool], None], where: Path, size: int) -> Job:
        sites.write(where / "mkdocs.yml", "site_name: Site\ntheme: {name: null, custom_dir: t}\n")
        sites.write(where / "t/main.html", "<title>{{ page.title }}</title>{{ page.content }}")
        with (where / "mkdocs.yml").open("a") as config:
            config.write(f"site_url: {sites.URL}\nplugins: [urlhygiene]\n")
        build = module("mkdocs", "build", "-q")
        change(where / "docs", size, False)
        run(Job(build, where))
        sites.commit(where)
        change(where / "docs", size, True)
        before = {path: path.read_bytes() for path in where.glob("urls.*")}

        def rewind() -> None:
            for path, data in before.items():
                path.write_bytes(data)

        return Job(build, where, prepare=rewind)

    for work, size, change in [
        ("2,000 retitled pages", 2000, sites.titled_pages),
        ("5,000 renamed sections of one page", 5000, sites.many_sections),
        ("5,000 moved files", 5000, sites.many_files),
    ]:
        where = folder / change.__name__
        scaling(work, size, partial(job, change), where)
        if (where / "large/urls.lock").read_text().count("\n") < size:
            sys.exit(f"not all were followed: {work}")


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
