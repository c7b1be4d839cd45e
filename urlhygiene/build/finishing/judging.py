"""Lints the written site, and says whether that fails the build."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from urlhygiene.build import other_sites
from urlhygiene.build.finishing.writing import Written
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.planning.plan import Plan
from urlhygiene.lint import baseline, gathering
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.findings import Finding, failing, lint
from urlhygiene.output.outside_links import LLMS_FILE, LinkFinder
from urlhygiene.record.model import Record
from urlhygiene.reporting.commands import CommandForm
from urlhygiene.reporting.findings import tally
from urlhygiene.reporting.report import Report
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Site
from urlhygiene.support.values import replace


class Strictness(NamedTuple):
    """How the generator was told to treat warnings."""

    fails_on_warnings: bool = False
    will_fail: bool = False
    """It is going to fail for warnings of its own, whatever we find."""


class Outcome(NamedTuple):
    plan: Plan
    findings: Sequence[Finding]
    """All of them. The report has only those that are not in the baseline."""
    report: Report
    built: BuiltSite
    to_store: Callable[[Record], Record]
    """Brings a record's evidence up to date with what was built."""


def judge(
    site: Site,
    settings: Settings,
    plan: Plan,
    inventory: Inventory,
    written: Written,
    to_store: Callable[[Record], Record],
) -> Outcome:
    url = site.canonical_url
    gathered = gathering.gather(
        written.edited,
        written.deployment.output,
        url,
        [*plan.problems, *written.problems],
        lambda file: inventory.assets.get(file, file),
        robots=written.robots,
        judges_sitemap=not written.has_sitemap,  # ours has just the pages that belong in it
    )
    finder, output = LinkFinder(gathered.router, site.version), written.deployment.output
    built = replace(
        gathered,
        elsewhere=other_sites.below(site.url, inventory.siblings, plan.catalog),
        has_sources=inventory.has_sources,
        wants_canonicals=settings.canonical and bool(url.origin),
        has_slugs=settings.slug_options is not None,
        is_untracked=settings.is_untracked,
        outside_links=[
            *finder.in_llms_file(output, inventory.assets.get(LLMS_FILE, LLMS_FILE)),
            *finder.in_files(site.root, settings.linking_files, site.output),
        ],
        shifts=plan.past.sections.shifts if plan.past.sections else (),
    )
    findings = lint(built, settings.rules)
    fresh = baseline.subtract(findings, site.root, built)
    report = Report(
        pages=len(list(built.pages())),
        redirects=len(plan.redirects),
        findings=fresh,
        changes=plan.changes,
        notices=list(dict.fromkeys([*plan.notices, *written.notices])),
        news=plan.news,
        accepted=len(findings) - len(fresh),
        commands=CommandForm.of(site),
    )
    return Outcome(plan, findings, report, built, to_store)


def verdict(
    findings: Sequence[Finding], settings: Settings, strictness: Strictness
) -> tuple[Sequence[Finding], str]:
    """Return the findings that fail the build, and the words to fail it with."""
    failed = failing(findings, "warning" if strictness.fails_on_warnings else settings.fail_on)
    return failed, f"urlhygiene found {tally(failed)}." if failed else ""
