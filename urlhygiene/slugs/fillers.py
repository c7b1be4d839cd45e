"""Which words a slug can do without."""

from collections.abc import Collection, Sequence
from functools import cached_property

from urlhygiene.slugs.words import Word, lower

# Articles, "and", "or" and the commonest prepositions. Never a negation, nor a word that looks
# like one, which keeps out the Portuguese "no".
FILLERS = {
    "en": "a an the and or of to in on for with at by from",
    "de": "der die das den dem des ein eine und oder von zu in im für mit",
    "es": "el la los las un una y o de del a al en con por para",
    "fr": "le la les un une et ou de du des à au en pour avec par",
    "it": "il lo la i gli le un una e o di del a in con per da",
    "nl": "de het een en of van te in op voor met aan bij door",
    "pt": "o a os as um uma e ou de do da em com por para",
}
ANY_FILLER = frozenset(" ".join(FILLERS.values()).split())
AND = {"de": "und", "es": "y", "fr": "et", "it": "e", "nl": "en", "pt": "e"}
_OR = {"de": "oder", "es": "o", "fr": "ou", "it": "o", "nl": "of", "pt": "ou"}
_VERSUS = ("vs", "versus")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_OPPOSITES = _set(
    "against without out off gegen wider ohne aus contre sans contra sin contro senza tegen zonder "
    "uit na sem"
)
"""The opposites of the prepositions that are fillers."""
_ENGLISH_PREPOSITIONS = _set("of to in on for with at by from")
_ENGLISH_ARTICLES = _set("a an the")
_PHRASAL_VERBS = {
    "in": _set(
        "sign signing signed log logged check checking checked opt opting plug plugging lock zoom "
        "zooming fill filling fade drop break cash tune dial clock phase trade hand turn give join"
    ),
    "on": _set(
        "turn turning turned switch switching power powering sign signing log carry hold move "
        "moving catch pass put try add"
    ),
}
_LABELLED = _set(
    "vitamin plan type option appendix annex part class series grade section model group phase "
    "team level variant figure table exhibit hepatitis influenza point case scenario"
)
"""Words that are often followed by a letter, as in "Plan A"."""


class Title:
    def __init__(
        self, words: Sequence[Word], fillers: Collection[str], language: str, is_shouted: bool
    ) -> None:
        self.words, self.fillers = words, fillers
        self.language, self.is_shouted = language, is_shouted
        self._lowered = [lower(word.text) for word in words]
        self._conjunctions = {AND.get(language, "and"), _OR.get(language, "or"), *_VERSUS}

    @cached_property
    def _capitalises_fillers(self) -> bool:
        small = (w.text for w in self.words[1:] if lower(w.text) in self.fillers and w.text[1:])
        return any(text[0].isupper() for text in small)

    def without_fillers(self) -> Sequence[Word]:
        """The words that carry meaning, or all of them if that would leave fewer than two."""
        fillers = {
            at
            for at, word in enumerate(self._lowered)
            if word in self.fillers and self._may_drop(at)
        }
        if len(self.words) - len(fillers) < 2:
            return self.words
        fillers -= {at for at in fillers if self._has_meaning(at)}
        return [word for at, word in enumerate(self.words) if at not in fillers]

    def _may_drop(self, at: int) -> bool:
        word = self.words[at]
        is_acronym = len(word.text) > 1 and word.text.isupper() and not self.is_shouted
        is_last = at == len(self.words) - 1
        return not (word.bound or is_acronym or is_last)

    def _has_meaning(self, at: int) -> bool:
        """Whether a filler's neighbours show that it carries meaning here."""
        return self._is_letter(at) or self._is_particle(at) or self._is_one_of_a_pair(at)

    def _at(self, at: int) -> str:
        return self._lowered[at] if 0 <= at < len(self._lowered) else ""

    def _is_letter(self, at: int) -> bool:
        """Whether it is a letter, as in "Vitamin A" and "A to Z", but not in "Bake A Cake"."""
        word, before = self.words[at], self._at(at - 1)
        if not _is_capital(word):
            return False
        if word.ends_clause or any(map(_is_capital, self.words[at + 1 : at + 3])):
            return True
        if at == 0 or self.words[at - 1].ends_clause:
            return False
        if before in _LABELLED or before in _ENGLISH_ARTICLES or self._at(at + 1) in self.fillers:
            return True
        return not (self._capitalises_fillers or self.is_shouted or before.endswith("ing"))

    def _is_particle(self, at: int) -> bool:
        """Whether it belongs to a verb, as in "Turn on Dark Mode" and "Sign in with"."""
        if self.language != "en" or self._at(at) not in _ENGLISH_PREPOSITIONS:
            return False
        is_stranded = self.words[at].ends_clause or self._at(at + 1) in _ENGLISH_PREPOSITIONS
        return is_stranded or self._at(at - 1) in _PHRASAL_VERBS.get(self._at(at), ())

    def _is_one_of_a_pair(self, at: int) -> bool:
        """Whether it is one of a pair, as in "With or Without", "Off and On" and "for vs while"."""
        if self._at(at) in self._conjunctions and self._at(at + 1) not in _VERSUS:
            return False
        first = self._at(at - 2)
        is_preposition = first in _OPPOSITES or (first in self.fillers and len(first) > 1)
        is_second = is_preposition and self._at(at - 1) in self._conjunctions
        return self._at(at + 1) in self._conjunctions or (
            is_second and self._at(at) not in _ENGLISH_ARTICLES
        )


def _is_capital(word: Word) -> bool:
    return len(word.text) == 1 and word.text.isupper()
