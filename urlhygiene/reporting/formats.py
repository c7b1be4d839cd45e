"""Findings for machines: JSON, SARIF and GitHub's workflow commands."""

import json
from collections.abc import Callable, Sequence

from urlhygiene import urls
from urlhygiene.lint import RULES
from urlhygiene.lint.blame import TEMPLATE
from urlhygiene.lint.findings import Finding
from urlhygiene.reporting.findings import message_of
from urlhygiene.support.wording import printable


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
            "message": {"text": _text(finding)},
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
    def command(finding: Finding) -> str:
        properties = {"file": _file(finding), "line": finding.line, "title": finding.rule}
        given = ",".join(f"{k}={_escape(str(v), ':,')}" for k, v in properties.items() if v)
        level = "notice" if finding.severity == "info" else finding.severity
        return f"::{level} {given}::{_escape(_text(finding))}"

    return "\n".join(map(command, findings))


def github_notice(text: str) -> str:
    return f"::notice title=urlhygiene::{_escape(text)}"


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
