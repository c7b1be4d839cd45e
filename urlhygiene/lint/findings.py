"""From the rules' problems to findings: with a severity, a source and a line, and each once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.errors import did_you_mean
from urlhygiene.lint import RULES
from urlhygiene.lint.blame import TEMPLATE, Blamed, Blamer
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.rule import Options, Rule
from urlhygiene.site.model import Kind, Page, Problem, Severity

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    url: str
    source: str
    line: int | None
    message: str
    fix: str
    subject: str
    pages: tuple[str, ...] = ()
    """The URLs of all the pages that have it, where one template is the likely cause."""
    is_for_review: bool = False
    is_acceptable: bool = True
    """Whether the baseline may take it."""
    is_new: bool = True
    """False if the last deploy had it too."""


def lint(built: BuiltSite, configured: object) -> list[Finding]:
    """Run every rule. `configured` is the `rules` setting."""
    pages = [*built.router.catalog.pages, *(each.page for each in built.documents.values())]
    return _Judge(pages, built).run(built.problems, configured)


def judge_plan(
    pages: Sequence[Page], problems: Sequence[Problem], configured: object
) -> list[Finding]:
    """The findings that are known before any page is rendered."""
    return _Judge(pages, None).run(problems, configured)


def failing(findings: Iterable[Finding], fail_on: str) -> list[Finding]:
    levels = {"error": ["error"], "warning": ["error", "warning"], "never": []}[fail_on]
    return [finding for finding in findings if finding.severity in levels]


def _front_matter_problems(pages: Iterable[Page]) -> Iterator[Problem]:
    for page in pages:
        if page.is_copy:
            continue
        faults = list(page.meta.faults)
        for name in page.meta.ignored_rules:
            if name not in RULES:
                message = f"urlhygiene_ignore names {name}, which is no rule."
                faults.append((message, did_you_mean(name, RULES).strip()))
        for message, fix in faults if page.source else ():
            subject = re.sub(r"\d+", "", message)
            yield Problem("front-matter", page.url, message, fix, page.source, subject=subject)
        for alias in page.meta.stray_aliases:
            rooted = urls.resolve(urls.ignoring_slash(page.native.url), alias)
            message = f"the alias {alias} does nothing, as it does not start at the site's root."
            fix = f"Write the whole old path, such as {rooted}."
            yield Problem("front-matter", page.url, message, fix, "", "info", alias, clues=(alias,))


class _Judge:
    def __init__(self, pages: Sequence[Page], built: BuiltSite | None) -> None:
        self._pages, self._built = {page.url: page for page in pages}, built
        links, has_sources = (built.links, built.has_sources) if built else ((), True)
        self._blamer = Blamer(self._pages, links, has_sources)

    def run(self, problems: Sequence[Problem], configured: object) -> list[Finding]:
        known, built = defaultdict(list), self._built
        for problem in (*problems, *_front_matter_problems(self._pages.values())):
            known[problem.rule].append(problem)
        findings: list[Finding] = []
        for rule in RULES.values():
            if options := rule.configured(configured):
                checked = rule.check(built, options) if rule.check and built else ()
                findings += self.findings(rule, options, [*known[rule.id], *checked])
        return sorted(
            dict.fromkeys(findings),
            key=lambda f: (SEVERITIES.index(f.severity), f.rule, f.source, f.line or 0, f.message),
        )

    def findings(self, rule: Rule, options: Options, problems: list[Problem]) -> Iterator[Finding]:
        groups: dict[object, dict[tuple[str, str], Problem]] = defaultdict(dict)
        for problem in problems:
            if not self._is_ignored(problem, rule, options):
                groups[problem.group or problem][problem.url, problem.message] = problem
        blamed = [b for g in groups.values() for b in self._blamer.blame([g[k] for k in sorted(g)])]
        chosen = options.severity if options.severity in SEVERITIES else None
        for problem, pages in self._each_once(blamed) if rule.acceptable else blamed:
            is_a_guess = problem.severity == "info"
            yield Finding(
                rule.id,
                "info" if is_a_guess else chosen or problem.severity or rule.severity,
                problem.url,
                self._source(problem),
                problem.line,
                problem.message,
                problem.fix,
                problem.subject,
                pages,
                problem.is_for_review,
                rule.acceptable or problem.is_acceptable,
            )

    def _each_once(self, blamed: Iterable[Blamed]) -> Iterator[Blamed]:
        """Keep a source's fault for its own page, and drop it for its copies and excerpts."""

        def is_repeat(each: Blamed) -> bool:
            page = self._pages.get(each.problem.url)
            return page is not None and (page.is_copy or page.kind is not Kind.CONTENT)

        told: dict[object, str] = {}
        for each in sorted(blamed, key=is_repeat):
            problem = each.problem
            place = self._source(problem), problem.line, problem.severity
            keys = [(*place, name) for name in (problem.subject, problem.target or problem.subject)]
            first_pages = {told.setdefault(key, problem.url) for key in keys}
            has_source = place[0] not in ("", TEMPLATE) and problem.rule != "sitemap"
            if not (has_source and is_repeat(each) and first_pages != {problem.url}):
                yield each

    def _source(self, problem: Problem) -> str:
        page: Page | None = self._pages.get(problem.url)
        return problem.source or (page.source if page else "")

    def _is_ignored(self, problem: Problem, rule: Rule, options: Options) -> bool:
        page = self._pages.get(problem.url)
        if page and rule.acceptable and rule.id in page.meta.ignored_rules:
            return True
        names = (urls.decode(problem.url), self._source(problem), urls.decode(problem.target))
        return any(fnmatchcase(name, glob) for glob in options.ignore for name in names if name)
