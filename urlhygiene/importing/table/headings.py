"""What the heading of a column says that it holds, in the languages that exports come in."""

import re
from enum import Enum, auto

from urlhygiene.ranking.terms import plain


class Role(Enum):
    """Of two roles that a heading has words for, it takes the earlier."""

    ASIDE = auto()
    """Something about a URL, or another URL than the old and the new one."""
    OLD = auto()
    SOURCE = auto()
    """The old URL in a list of rules, but the linking page in a crawler's report."""
    NEW = auto()
    FINAL = auto()
    REDIRECT = auto()
    URL = auto()
    UNKNOWN = auto()


_WORDS = {
    Role.ASIDE: r"""
        refer\w* linked linking inlinks? found parent canonical\w* image anchor ticket
        notes? notiz\w* notas? comment\w* kommentar\w* bemerkung\w* remarks? description
        title titel titre titulo titolo name h1 id date type status code domain host scheme encoded
    """,
    Role.OLD: r"""
        old from original legacy before previous former broken request(ed)?
        alte?[rs]? von ancien(ne)?s? avant antigu[ao]s? antig[ao]s? anterior desde vecchi[ao]
        oude? van gammal star[ya] eski стар\w+ откуда .*[旧舊].* .*[送転移]元.* 이전
    """,
    Role.SOURCE: r"source src origin[e]? orige[nm] quell\w* bron источник",
    Role.NEW: r"""
        new to target destination dest after replacement
        neue?[rs]? nach ziel\w* nouve(au|l|lle)s? vers cible apres nuev[ao]s? destino hacia
        nov[ao]s? para nuov[ao] destinazione nieuwe? naar doel ny now[ya] yeni нов\w+ куда
        .*新.* .*[送転移]先.* 目[标標].* 새
    """,
    Role.FINAL: "final",
    Role.REDIRECT: r"redirect(ed|ion)? location weiterleitung redireccion",
    Role.URL: r"""
        urls? uri address path slug (perma)?link pages? route
        adresse seite pfad chemin lien pagina direccion адрес
    """,
}
_PATTERNS = {role: re.compile("|".join(words.split())) for role, words in _WORDS.items()}


def heading_words(heading: str) -> list[str]:
    """Split a heading into words with no accents, alike for `oldURL`, `old_url` and `Old URL`."""
    return re.findall(r"[^\W_]+", plain(heading))


def _roles(heading: str) -> set[Role]:
    """Return the role of each word of a heading."""
    return {
        next((role for role, known in _PATTERNS.items() if known.fullmatch(word)), Role.UNKNOWN)
        for word in heading_words(heading[:100])
    }


def role_of(heading: str) -> Role:
    return min(_roles(heading), key=lambda role: role.value, default=Role.UNKNOWN)


def heading_likeness(cells: list[str]) -> tuple[int, int]:
    """How much a row reads as headings: its cells with only known words, and with any."""
    known = [found for found in map(_roles, cells) if found - {Role.UNKNOWN}]
    return sum(Role.UNKNOWN not in found for found in known), len(known)
