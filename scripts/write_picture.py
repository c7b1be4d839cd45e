"""Draws the README's picture: a real terminal session, in a copy of the MkDocs sample site."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

REPOSITORY = Path(__file__).parents[1]
PICTURE = REPOSITORY / "docs/diff.svg"
COMMANDS = ("git status --short", "urlhygiene diff main")

_COLUMN, _ROW, _MARGIN = 8.5, 21, 20
_COLOURS = {
    r"^\$": "#8b98a5",
    r"(?<=^\$ ).*": "#ffffff",
    r"\badded\b": "#7ee2a8",
    r"\bmoved\b": "#79c0ff",
    r"\blost\b": "#ff8f87",
}


def output_of(command: str, site: Path) -> list[str]:
    """What a terminal would show, whatever this machine's git settings and CI variables are."""
    env = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
        **{f"GIT_{who}_NAME": "Writer" for who in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{who}_EMAIL": "writer@site.example" for who in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{who}_DATE": "2025-01-01T12:00:00Z" for who in ("AUTHOR", "COMMITTER")},
    }
    done = subprocess.run(shlex.split(command), cwd=site, env=env, capture_output=True, text=True)
    if done.returncode and not done.stdout:
        sys.exit(f"{command}: {done.stderr}")
    return done.stdout.splitlines()


def edit(site: Path) -> None:
    """Retitle a page, move another to a new folder, and delete a third."""
    install = site / "docs/guide/install.md"
    install.write_text(install.read_text().replace("on Linux", "on Debian", 1))
    output_of("git mv docs/reference/config.md docs/guide/config.md", site)
    output_of("git rm docs/guide/alerts.md", site)
    output_of("git add .", site)


def session() -> list[str]:
    with TemporaryDirectory() as scratch:
        built = shutil.ignore_patterns("site", "nginx-redirects", ".netlify")
        site = shutil.copytree(REPOSITORY / "sample_sites/mkdocs", Path(scratch, "s"), ignore=built)
        for command in ("init -b main", "add .", "commit -m Publish", "switch -c tidy"):
            output_of(f"git {command}", site)
        edit(site)
        return [line for each in COMMANDS for line in (f"$ {each}", *output_of(each, site), "")][
            :-1
        ]


def coloured(line: str) -> str:
    fills = list(_COLOURS.values())
    return re.sub(
        "|".join(f"({pattern})" for pattern in _COLOURS),
        lambda match: f'<tspan fill="{fills[(match.lastindex or 1) - 1]}">{match[0]}</tspan>',
        escape(line),
    )


def draw(lines: list[str]) -> str:
    width = round(max(map(len, lines)) * _COLUMN) + 2 * _MARGIN
    height = len(lines) * _ROW + 2 * _MARGIN
    rows = (
        f'<text x="{_MARGIN}" y="{_MARGIN + 15 + number * _ROW}" xml:space="preserve">'
        f"{coloured(line)}</text>\n"
        for number, line in enumerate(lines)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" fill="#d5dde5" font-size="14"'
        ' font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace">\n'
        '<rect width="100%" height="100%" rx="8" fill="#161d24"/>\n'
        f"{''.join(rows)}</svg>\n"
    )


if __name__ == "__main__":
    PICTURE.write_text(draw(session()), encoding="utf-8")
