"""Which questions a build may put to the team.

It may ask once about a page that is gone, and about one that has changed much. It may not ask what
anyone could see: where a page or a section went that has kept its text. One such question
fails a history.
"""

from dataclasses import dataclass, field

OBVIOUS_SHARE = 0.8
"""Of all the words in two texts, the share that both must have."""


def is_obvious(versions, words):
    """Whether a text is much the same as each of the versions that a build may compare it with."""
    return all(len(old & words) >= OBVIOUS_SHARE * len(old | words) for old in versions)


@dataclass(frozen=True)
class Knowledge:
    """What the builds of one branch have been shown and told."""

    names: dict = field(default_factory=dict)
    """The file of each page, at the last build that had it."""
    versions: dict = field(default_factory=dict)
    """Its words at that build, and in each commit since."""
    retired: frozenset = frozenset()
    """The pages that the team has retired, and that have not been back."""

    def after_build(self, names, words):
        versions = {marker: [each] for marker, each in words.items()}
        return Knowledge(self.names | names, self.versions | versions, self.retired - set(words))

    def after_commit(self, words):
        versions = {marker: [each] for marker, each in words.items()}
        return self.merged(Knowledge(versions=versions)).without_retired(words)

    def after_retiring(self, marker):
        return Knowledge(self.names, self.versions, self.retired | {marker})

    def without_retired(self, markers):
        return Knowledge(self.names, self.versions, self.retired - set(markers))

    def merged(self, other):
        versions = {
            marker: self.versions.get(marker, []) + other.versions.get(marker, [])
            for marker in self.versions | other.versions
        }
        return Knowledge(other.names | self.names, versions, self.retired | other.retired)
