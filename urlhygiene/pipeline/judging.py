"""Whether a build fails, whether it may save, and what it advises."""

import os
from collections.abc import Iterator, Sequence

from urlhygiene.history import format as lock_format
from urlhygiene.history.model import History
from urlhygiene.lint import baseline
from urlhygiene.lint.findings import Finding
from urlhygiene.pipeline.planning import Plan
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Site
from urlhygiene.support.git import Repository
from urlhygiene.support.wording import count, cut

_DEPLOYED = {
    "netlify": "_redirects for Netlify (in the output)",
    "nginx": "{}/ for nginx",
    "html": "refresh pages for other hosts (in the output)",
}


def is_locked(settings: Settings) -> bool:
    variable = os.environ.get("URLHYGIENE_LOCKED", "").lower()
    return settings.locked or variable not in ("", "0", "false", "no", "off")


def lock_failure(recorded: History, wanted: History, name: str, version: str) -> str:
    """Why a locked history will not do, if it will not."""
    missing = {entry.url for entry in set(wanted.entries) - set(recorded.entries)}
    lines = lock_format.lines(wanted, version) if missing else ()
    shown = [f"  {line}" for line in lines if line.partition("\t")[0] in missing]
    if not shown:
        return ""
    cause = f"{name} is locked, and lacks {count(len(shown), 'line')}."
    return "\n".join([f"{cause} Build without the lock, and commit the file.", *cut(shown, 50)])


def adoption_advice(plan: Plan, settings: Settings) -> Iterator[str]:
    deployed = "; ".join(_DEPLOYED[host].format(settings.nginx.dir) for host in settings.hosts)
    yield f"First build: {count(len(plan.moves), 'URL')} moved, and each old one redirects."
    yield f"Commit {settings.history}. Deploy {deployed or 'the output'}."
    yield "To keep the old URLs instead, run `urlhygiene pin --all --first` or set `slugs: false`."
    unmoved = (page for page in plan.catalog.by_owner.values() if page.address == page.native)
    if explicit := sum(bool(page.meta.slug) for page in unmoved):
        yield f"Left alone, for having a slug already: {count(explicit, 'page')}."


def restart_advice(site: Site, name: str) -> Iterator[str]:
    """For a first build. It is none if git knows of a history that builds have written."""
    committed = Repository(site.root).texts([f"HEAD:./{name}"])
    if not site.version and any("\tfirst" in text for text in committed.values()):
        yield (
            f"{name} was missing or empty, so the URLs in its committed version have no redirect. "
            f"To get them back: git restore {name}"
        )


def baseline_advice(failed: Sequence[Finding], site: Site) -> Iterator[str]:
    if any(map(baseline.is_acceptable, failed)) and not (site.root / baseline.FILE).exists():
        yield "To accept today's findings and fail only on new ones: urlhygiene baseline"


def ci_advice(name: str) -> Iterator[str]:
    if os.environ.get("CI"):
        yield (
            f"{name} changed in CI, and needs committing: build on your own machine and commit "
            "it. Set locked: true to fail here instead."
        )
