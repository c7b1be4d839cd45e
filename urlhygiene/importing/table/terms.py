"""What a table's other columns say of a redirect: its type, whether it is on, how it matches."""

import re
from collections.abc import Iterator
from contextlib import suppress

from urlhygiene.importing.rows import GONE, PERMANENT_CODES, Fault
from urlhygiene.importing.table.cells import TableRow
from urlhygiene.importing.table.columns import Column
from urlhygiene.importing.table.headings import heading_words

_DISABLED = "is switched off in the list; switch it on there if you want it"
_LINK = "is a link that a crawler found, not a redirect; remove the row"

_WORDS = {
    _DISABLED: "disabled|inactive|deactivated|trash(ed)?|paused|expired|deaktiviert|inaktiv"
    "|inactif|désactivée?|inactivo",
    Fault.PATTERN: "reg ?exp?|regular expression|wildcard|pattern|flexible( pattern)?|prefix"
    "|contains|(start|end)s?( with)?",
    Fault.NOT_PERMANENT: r"(moved )?temp(orar\w+|orär|oraire|oral)?( redirect)?|see ?other|rewrite"
    "|proxy|pass[ -]?through",
    _LINK: "hyperlink",
    GONE: "gone",
}
"""Each verdict, with the cells that give it in any column."""
_TYPE_WORDS = {Fault.NOT_PERMANENT: "pass|random|nothing|found", _DISABLED: "off|draft"}
"""Those that mean it only as a redirect's type or status."""
_SWITCHES = (
    (r"reg ?exp?|regular|wildcard|pattern|subpath", True, Fault.PATTERN),
    (r"\b(enabled?|active?|aktiv|actif|activo)\b|^status$", False, _DISABLED),
    (r"\b(disabled|inactive)\b", True, _DISABLED),
    (r"permanent", False, Fault.NOT_PERMANENT),
    (r"\btemp(orary)?\b", True, Fault.NOT_PERMANENT),
)
"""The heading of a yes-or-no column, the answer that keeps a row out, and why."""
_ANSWERS = {
    **dict.fromkeys(("1", "true", "yes", "y", "on", "x", "ja", "wahr", "oui", "vrai", "sí"), True),
    **dict.fromkeys(("0", "false", "no", "n", "off", "nein", "falsch", "non", "faux"), False),
}
_KNOWN_CODE = re.compile(r"(200|30[0-8]|40[0-5]|41[08]|429|451|50[0-4])(?![\w.,])")
_ANY_CODE = re.compile(r"\b([1-9]\d\d)\b")
_WORDED_CODE = re.compile(rf"(?:[a-z]+[ =(]+)?{_KNOWN_CODE.pattern}")
_TYPE_HEADING = re.compile(r"statu[st]|code|codigo|typ|tipo|style|\baction|http|response(?! time)")
_OTHER_HEADING = re.compile(
    r"\b(id|hits|count|clicks|impressions|views|visits|sessions|\w*links|size|length|words|time"
    r"|position|priority|title|name|h1|category|group|tags?)\b"
)


class TermColumn:
    """A column other than those of the old and the new URLs."""

    def __init__(self, column: Column, old: Column, new: Column | None, is_of_rules: bool) -> None:
        self._at = column.at
        heading = " ".join(heading_words(column.heading))
        is_type = bool(_TYPE_HEADING.search(heading))
        is_other = bool(_OTHER_HEADING.search(heading)) and not is_type
        numbers = filter(str.isdigit, map(_plain, column.values))
        has_counts = not all(map(_KNOWN_CODE.match, numbers))
        self._has_codes = is_type or not (is_other or has_counts)
        self._find_code = _ANY_CODE.search if is_type else _WORDED_CODE.match
        self._is_crawled = _is_crawled(column, old, new)
        self._is_answer = is_of_rules and not self._is_crawled
        self._switches = [each[1:] for each in _SWITCHES if re.search(each[0], heading)]
        self._words = [] if is_other else [*_WORDS.items()]
        if heading in ("type", "action", "action type", "redirect type", "status"):
            self._words += _TYPE_WORDS.items()

    def verdicts(self, record: TableRow, has_target: bool) -> Iterator[str]:
        """Yield each reason to keep the row out, and `GONE` if its URL is to answer 410."""
        if not (cell := _plain(record.at(self._at))):
            return
        yield from (why for answer, why in self._switches if _ANSWERS.get(cell) is answer)
        is_mended = self._is_crawled and has_target  # it failed, and the row says where to send it
        said = [why for why, words in self._words if re.fullmatch(words, cell)]
        if self._has_codes and (found := self._find_code(cell)):
            code = int(found[1])
            if has_target:
                is_rules_code = code // 100 == 3 or not is_mended
            else:
                is_rules_code = code > 400 and self._is_answer
            if code == 410:
                said.append(GONE)
            elif is_rules_code and code not in PERMANENT_CODES:
                said.append(Fault.NOT_PERMANENT)
        yield from (why for why in said if not (why == GONE and is_mended))


def _plain(cell: str) -> str:
    """Return a cell in lower case, with `302` for a spreadsheet's `302.0` or `3.02E+02`."""
    with suppress(ValueError):
        if (number := float(cell.replace(",", "."))).is_integer():
            return str(int(number))
    return cell.casefold()


def _is_crawled(column: Column, old: Column, new: Column | None) -> bool:
    """Whether its codes are what the old URL answered, and not what a rule is to answer."""
    words = set(heading_words(column.heading))
    if words & {"redirect", "type", "action"}:
        return False
    if new and old.at < column.at < new.at:
        return True
    if words == {"status"}:
        return not {"from", "source"} & set(heading_words(old.heading))
    return bool(words & {"status", "statuscode", "http", "response", "error"})
