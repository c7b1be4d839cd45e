"""How often `recover` and `suggest` agree with a redirect list that a site's people keep by hand.

    python -m benchmarks.real_sites CLONE [COMMIT]

CLONE is a full clone of an MkDocs site that uses mkdocs-redirects. Its Markdown is checked out into
a temporary folder, under a bare config with no list, so none of its code is run.
"""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from urlhygiene import urls
from urlhygiene.commands.dry_run import dry_run
from urlhygiene.commands.recovery import recover
from urlhygiene.ranking.ranker import Confidence, Ranking
from urlhygiene.settings import mkdocs_yaml
from urlhygiene.suggesting.suggestions import Suggester
from urlhygiene.support.progress import silent

_FOLDS = 10
"""To make pages that are gone for good, a tenth of the targets is taken out at a time."""


def check_out(clone: Path, commit: str) -> Mapping[str, str]:
    """Fill the current folder, and return the list."""
    for arguments in (
        ["clone", "--no-checkout", "--shared", str(clone), "."],
        [
            "sparse-checkout",
            "set",
            "--no-cone",
            "*.md",
            "*.yml",
            "/docs",
            "!/docs/",
            "/docs/**/*.md",
        ],
        ["checkout", "-B", "main", commit],
        ["remote", "remove", "origin"],
    ):
        subprocess.run(["git", *arguments], check=True, capture_output=True)
    config = mkdocs_yaml.load(path := Path("mkdocs.yml"))
    options = mkdocs_yaml.plugins(config)["redirects"]
    bare = {"docs_dir": config.get("docs_dir", "docs"), "plugins": {"urlhygiene": {"slugs": False}}}
    path.write_text(yaml.safe_dump({"site_name": "Site", **bare}))
    return dict(
        options.get("redirect_maps") or yaml.safe_load(Path(options["map_file"]).read_text())
    )


def url_of(source: str) -> str:
    stem = re.sub(r"(^|/)(?:README|index)$", "", source.partition("#")[0].removesuffix(".md"))
    return urls.from_file(f"{stem}/index.html".lstrip("/"))


def pages(ranking: Ranking) -> list[str]:
    return [urls.split(each)[0] for each in ranking.picks]


def measure(listed: Mapping[str, str]) -> None:
    with dry_run(None) as site:
        catalog, suggester = site.plan.catalog, Suggester(site, silent)
        every = {url_of(old): url_of(new) for old, new in listed.items() if old.endswith(".md")}
        live = catalog.file_at
        pairs = {old: new for old, new in every.items() if new in live and old not in live}
        recovered = recover(site, None, silent)
        found, targets, misled = suggester.rank(pairs), sorted({*pairs.values()}), 0
        for fold in range(_FOLDS):
            gone = set(targets[fold::_FOLDS])
            without = suggester.rank(pairs, catalog.hiding({live[each] for each in gone}))
            misled += sum(
                e.confidence is Confidence.SURE and pairs[u] in gone for u, e in without.items()
            )
    sure = [url for url, each in found.items() if each.confidence is Confidence.SURE]
    figures = {
        "pairs": len(pairs),
        "in no commit": len(pairs.keys() - recovered.added.keys() - recovered.deleted.keys()),
        "recovered": len(pairs.keys() & recovered.added.keys()),
        "recovered and right": len(pairs.items() & recovered.added.items()),
        "anchors recovered": sum("#" in url for url in recovered.added),
        "right first": sum(pages(found[old])[:1] == [new] for old, new in pairs.items()),
        "one of three": sum(new in pages(found[old]) for old, new in pairs.items()),
        "sure": len(sure),
        "sure and right": sum(pages(found[old])[0] == pairs[old] for old in sure),
        "sure with the target taken out": misled,
    }
    print(", ".join(f"{name}: {number}" for name, number in figures.items()))


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    repository = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        measure(check_out(repository, [*sys.argv, "HEAD"][2]))
