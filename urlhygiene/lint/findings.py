"""From the rules' problems to findings: with a severity, a source and a line, and each once."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache

from urlhygiene import urls
from urlhygiene.errors import did_you_mean
from urlhygiene.lint import RULES
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.lint.rule import Options, Rule
from urlhygiene.site.model import Kind, Page, Problem, Remedy, Severity
from urlhygiene.support.files import read_if_present

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")
TEMPLATE = "(template)"
"""Stands as the source of a fault that many pages have and no source does."""
_TEMPLATE_FROM = 3
"""With no sources to look in, a fault on this many pages is taken to be a template's."""


@dataclass(frozen=True, slots=True)
class Finding:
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
    remedy: Remedy | None = None


def lint(built: BuiltSite, configured: object) -> list[Finding]:
    """Run every rule. `configured` is the `rules` setting."""
    pages = [*built.router.catalog.pages, *(each.page for each in built.documents.values())]
    judge = _Judge(pages, has_sources=built.has_sources)
    return judge.run(built.problems, configured, built)


def judge_plan(
    pages: Sequence[Page], problems: Sequence[Problem], configured: object
) -> list[Finding]:
    """The findings that are known before any page is rendered."""
    return _Judge(pages, has_sources=True).run(problems, configured, None)


def failing(findings: Iterable[Finding], fail_on: str) -> list[Finding]:
    levels = {"error": ["error"], "warning": ["error", "warning"], "never": []}[fail_on]
    return [finding for finding in findings if finding.severity in levels]


def _front_matter_problems(pages: Iterable[Page]) -> Iterator[Problem]:
    for page in pages:
        unknown = (
            (
                f"urlhygiene_ignore names {name}, which is no rule.",
                did_you_mean(name, RULES).strip(),
            )
            for name in page.meta.ignored_rules
            if name not in RULES
        )
        for message, fix in (
            (*page.meta.faults, *unknown) if page.source and not page.is_copy else ()
        ):
            subject = re.sub(r"\d+", "", message)
            yield Problem("front-matter", page.url, message, fix, page.source, subject=subject)


class _Judge:
    def __init__(self, pages: Sequence[Page], *, has_sources: bool) -> None:
        self._has_sources = has_sources
        self._pages = {page.url: page for page in pages}
        self._read: Callable[..., str] = lru_cache(maxsize=64)(read_if_present)

    def run(
        self, problems: Sequence[Problem], configured: object, built: BuiltSite | None
    ) -> list[Finding]:
        known = defaultdict(list)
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
        for group in groups.values():
            for problem, pages in self._place([group[key] for key in sorted(group)]):
                chosen = options.severity if options.severity in SEVERITIES else None
                yield Finding(
                    rule.id,
                    chosen or problem.severity or rule.severity,
                    problem.url,
                    self._source(problem),
                    problem.line,
                    problem.message,
                    problem.fix,
                    problem.subject,
                    pages,
                    problem.remedy,
                )

    def _place(self, group: list[Problem]) -> Iterable[tuple[Problem, tuple[str, ...]]]:
        """Each source that has the fault, and once for all the pages that got it elsewhere."""
        if not self._has_sources:
            if len(group) >= max(2, min(_TEMPLATE_FROM, len(self._pages))):
                return [(self._with_line(group[0]), tuple(problem.url for problem in group))]
            return [(self._with_line(problem), ()) for problem in group]
        placed = [self._with_line(problem) for problem in group]
        own = [problem for problem in placed if problem.line]
        rest = [problem for problem in placed if not problem.line]
        if own:  # listings repeat the text of their posts
            rest = [problem for problem in rest if self._pages[problem.url].kind is Kind.CONTENT]
        if len(rest) > 1:
            shared = (replace(rest[0], source=TEMPLATE), tuple(p.url for p in rest))
            return [*((problem, ()) for problem in own), shared]
        return [(problem, ()) for problem in (*own, *rest)]

    def _with_line(self, problem: Problem) -> Problem:
        page = self._pages.get(problem.url)
        if page is None or problem.line or problem.source not in ("", page.source):
            return problem
        text = self._read(page.path) if any(problem.clues) else ""
        lines = (_line_of(clue, text) for clue in problem.clues if clue)
        return replace(problem, line=next(filter(None, lines), None))

    def _source(self, problem: Problem) -> str:
        page: Page | None = self._pages.get(problem.url)
        return problem.source or (page.source if page else "")

    def _is_ignored(self, problem: Problem, rule: Rule, options: Options) -> bool:
        page = self._pages.get(problem.url)
        if page and rule.acceptable and rule.id in page.meta.ignored_rules:
            return True
        names = (urls.decode(problem.url), self._source(problem), urls.decode(problem.target))
        return any(fnmatchcase(name, glob) for glob in options.ignore for name in names if name)


def _line_of(clue: str, text: str) -> int | None:
    """The line where the clue stands as a whole, not as a part of a longer word or path."""
    for spelling in (clue, clue.replace("&", "&amp;")):
        before = r"(?<![\w-])" if clue[0].isalnum() else ""
        after = "" if clue.endswith("=") else r"(?![\w/-])"
        if spelling in text and (found := re.search(before + re.escape(spelling) + after, text)):
            return text.count("\n", 0, found.start()) + 1
    return None
