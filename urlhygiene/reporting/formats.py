"""Findings for machines: JSON, SARIF and GitHub's workflow commands."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from urlhygiene import urls
from urlhygiene.lint import RULES
from urlhygiene.lint.blame import TEMPLATE
from urlhygiene.lint.findings import SEVERITIES, Finding
from urlhygiene.record.spelling import read_owner
from urlhygiene.reporting.findings import message_of
from urlhygiene.reporting.report import Report
from urlhygiene.site.sources import source_name
from urlhygiene.support.git_process import top_of_work_tree
from urlhygiene.support.values import replace
from urlhygiene.support.wording import printable

_MOST_ANNOTATIONS = 10


def as_json(findings: Sequence[Finding]) -> str:
    rows = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "url": finding.url or None,
            "source": _file(finding),
            "line": finding.line,
            "message": _text(finding),
        }
        for finding in findings
    ]
    return json.dumps({"findings": rows}, indent=2)


def as_sarif(findings: Sequence[Finding]) -> str:
    levels = {"error": "error", "warning": "warning", "info": "note"}

    def result(finding: Finding) -> dict[str, object]:
        uri = urls.encode(urls.escape(_file(finding) or "."))
        place = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line or 1}}
        return {
            "ruleId": finding.rule,
            "level": levels[finding.severity],
            "message": {"text": _text(finding).replace("{", "{{").replace("}", "}}")},
            "locations": [{"physicalLocation": place}],
        }

    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": f"{rule.summary} {rule.why}"},
            "help": {
                "text": f"{rule.why} To tune it, set rules.{rule.id} in urlhygiene's settings."
            },
            "defaultConfiguration": {"level": levels[rule.severity]},
        }
        for rule in RULES.values()
    ]
    from importlib.metadata import version  # slow to import

    driver = {"name": "urlhygiene", "version": version("urlhygiene"), "rules": rules}
    run = {"tool": {"driver": driver}, "results": list(map(result, findings))}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def as_github(findings: Sequence[Finding]) -> str:
    return "\n".join(map(_annotation, findings))


def github_news(report: Report, root: Path) -> Iterator[str]:
    """Yield an annotation for what is new in a build. GitHub shows ten of each level."""
    complete = report.commands.applied
    if report.failure and not report.findings:
        yield f"::error title=urlhygiene::{_escape(report.failure)}"
    yield from (f"::notice title=urlhygiene::{_escape(complete(each))}" for each in report.news)
    worthy = (e for e in report.findings if e.severity != "info" or e.rule == "anchor-lost")
    new = from_repository_top([each for each in worthy if each.is_new], root)
    for severity in SEVERITIES:
        found = [replace(e, fix=complete(e.fix)) for e in new if e.severity == severity]
        found.sort(key=lambda each: not each.rule.endswith("-lost"))
        yield from map(_annotation, found[:_MOST_ANNOTATIONS])


def from_repository_top(findings: Sequence[Finding], start: Path) -> list[Finding]:
    """Name sources as a code host needs them. `start` is where they are named from."""
    top = (top_of_work_tree(start) or start).resolve()

    def path(source: str) -> str:
        """A lost page that had no file is named by its URL, or by what it listed."""
        is_file = read_owner(source).source and not source.startswith("/")
        return source_name(start.resolve() / source, top) if is_file else ""

    return [replace(each, source=path(each.source)) if _file(each) else each for each in findings]


def _annotation(finding: Finding) -> str:
    properties = {"file": _file(finding), "line": finding.line, "title": finding.rule}
    given = ",".join(f"{k}={_escape(str(v), ':,')}" for k, v in properties.items() if v)
    level = "notice" if finding.severity == "info" else finding.severity
    # The log shows the text alone, and GitHub keeps only ten annotations of each level.
    place = ":".join(str(each) for each in (_file(finding), finding.line) if each)
    text = f"{place}: {_text(finding)}" if place else _text(finding)
    return f"::{level} {given}::{_escape(text)}"


def _escape(text: str, more: str = "") -> str:
    return printable(text).translate({ord(char): f"%{ord(char):02X}" for char in f"%\r\n{more}"})


def _file(finding: Finding) -> str | None:
    return None if finding.source in ("", TEMPLATE) else finding.source


def _text(finding: Finding) -> str:
    separator = "\n" if "\n" in finding.fix else " "
    return separator.join(filter(None, [message_of(finding), finding.fix]))


FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "json": as_json,
    "sarif": as_sarif,
    "github": as_github,
}
