"""Builds copies of the sample sites, retitles a page in each, and shows the redirects."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

SAMPLES = Path(__file__).parents[1] / "sample_sites"


class Demo(NamedTuple):
    command: list[str]
    output: str
    page: str
    old_title: str
    new_title: str


DEMOS = [
    Demo(
        ["mkdocs", "build"],
        "site",
        "docs/guide/install.md",
        "Installing on Linux",
        "Installing on Debian and Ubuntu",
    ),
    Demo(
        ["pelican", "-s", "publishconf.py"],
        "output",
        "content/tomatoes.md",
        "Growing Tomatoes in a Cold Frame",
        "Early Tomatoes for a Cold Climate",
    ),
]


def build(demo: Demo, site: Path) -> None:
    print(f"\n$ {' '.join(demo.command)}", flush=True)
    command = [sys.executable, "-m", *demo.command]
    subprocess.run(command, cwd=site, check=True, stderr=subprocess.STDOUT)


def show(demo: Demo, site: Path) -> None:
    print(f"\n===== sample_sites/{site.name}, in a temporary copy =====")
    build(demo, site)
    names = ["urls.lock", f"{demo.output}/_redirects", "nginx-redirects/maps.conf"]
    before = {name: set((site / name).read_text().splitlines()) for name in names}

    print(f'\nRetitling {demo.page}: "{demo.old_title}" -> "{demo.new_title}"')
    page = site / demo.page
    page.write_text(page.read_text().replace(demo.old_title, demo.new_title))
    build(demo, site)

    for name in names:
        print(f"\nNew in {name}:")
        for line in (site / name).read_text().splitlines():
            if line not in before[name] and "/" in line:
                print(f"  {line.strip()}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for each in DEMOS:
            name = each.command[0]
            built = shutil.ignore_patterns(each.output, "nginx-redirects")
            show(each, shutil.copytree(SAMPLES / name, Path(scratch, name), ignore=built))
