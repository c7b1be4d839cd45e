"""Builds and commands on sites of an everyday size, against the generator and against peers."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks import sites
from benchmarks.measuring import Job, compare, module, program, run, share, show

OURS = {"urlhygiene": sites.EVERY_FEATURE}


def mkdocs_job(folder: Path, name: str, *plugins: object) -> Job:
    return Job(
        module("mkdocs", "build", "-q", "-f", sites.mkdocs_config(folder, name, *plugins)), folder
    )


def adopt(build: Job) -> Job:
    """The first build moves every page. What is measured comes after that is committed."""
    run(build)
    sites.commit(build.folder)
    return build


def in_a_fresh_clone(job: Job) -> Job:
    clone = job.folder / "clone"

    def prepare() -> None:
        shutil.rmtree(clone, ignore_errors=True)
        subprocess.run(["git", "clone", "-q", job.folder, clone], check=True)

    return replace(job, folder=clone, prepare=prepare)


def show_shares(site: str, build: Job, page: str, first: float, later: float) -> None:
    """Measure right after the commit that moved every page, and again some plain edits later."""
    added, profile = share(in_a_fresh_clone(build))
    show(f"{site}, CPU added right after every page moved", added, first, profile)
    for number in range(3):
        with (build.folder / page).open("a") as file:
            file.write(f"\nEdit {number}.\n")
        adopt(build)
    added, profile = share(in_a_fresh_clone(build))
    show(f"{site}, CPU added", added, later, profile)


def material(folder: Path) -> None:
    sites.material(folder, 500)
    build = adopt(mkdocs_job(folder, "ours", OURS))
    show_shares("MkDocs, 500 pages", build, "docs/index.md", 0.1, 0.07)
    plain, ours = compare(mkdocs_job(folder, "plain"), build)
    print(f"  Paired runs: {ours} against {plain}")
    for command in (["diff", "HEAD"], ["lock", "--check"]):
        [cost] = compare(Job(module("urlhygiene", "-f", "ours.yml", *command), folder))
        show(f"{' '.join(command)} against the build", cost.seconds / ours.seconds, 0.2, str(cost))
    _check_against_lychee(folder)


def _check_against_lychee(folder: Path) -> None:
    lychee = program("lychee")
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
    show("check against lychee, CPU", ours.seconds / theirs.seconds, 0.09, detail)
    show("check, peak MB", ours.megabytes, 100, "")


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
    def job(name: str, *plugins: str) -> Job:
        return Job(module("pelican", "-s", sites.pelican_config(folder, name, plugins)), folder)

    sites.blog(folder, 1000)
    build = adopt(job("ours", "pelican_urlhygiene"))
    show_shares("Pelican, 1,000 posts", build, "content/post-0.md", 0.25, 0.18)
    plain, ours, theirs = compare(job("plain"), build, job("theirs", "seo", "sitemap"))
    print(f"  Paired runs: {ours} against {plain}; with pelican-seo and pelican-sitemap {theirs}")


def commits(folder: Path) -> None:
    """Each commit edits a page. A build reads back to the last ones that changed the lock."""

    def job(where: Path, before: int, since: int) -> Job:
        sites.material(where, 50)
        sites.edit_in_commits(where, before)
        build = adopt(mkdocs_job(where, "ours", OURS))
        sites.edit_in_commits(where, since)
        with (where / "docs/index.md").open("a") as page:
            page.write("An edit.\n")
        return build

    def forget() -> None:
        (stale.folder / ".git/urlhygiene-plain-edits.json").unlink(missing_ok=True)

    few, stale = job(folder / "few", 25, 25), job(folder / "stale", 25, 4975)
    [plain], (base, _) = compare(mkdocs_job(few.folder, "plain")), share(few)
    for case, many in {
        "25 since the lock changed": job(folder / "many", 4975, 25),
        "4,975 since, first build in a clone": replace(stale, prepare=forget),
        "4,975 since, later builds": stale,
    }.items():
        added, profile = share(many)
        paired = " against ".join(map(str, compare(many, few)))
        work = f"5,000 commits, {case}: seconds more than with 50"
        show(work, (added - base) * plain.seconds, 0.3, f"{profile}. Paired runs: {paired}")


def start_up(folder: Path) -> None:
    def measure(work: str, *arguments: str) -> None:
        least = Job([sys.executable, "-c", "import click"], folder)
        cost, floor = compare(Job(module("urlhygiene", *arguments), folder), least, rounds=21)
        detail = f"Python with click alone takes {floor.seconds:.3f}"
        show(f"urlhygiene {work}, seconds", cost.seconds, 0.1, detail)

    measure("--help", "--help")
    measure("slug", "slug", "The Art of the URL")
    sites.write(folder / "mkdocs.yml", "site_name: Site\nplugins: [urlhygiene]\n")
    measure("slug beside mkdocs.yml", "slug", "The Art of the URL")
