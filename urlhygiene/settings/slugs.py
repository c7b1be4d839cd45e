"""The `slugs` settings. They stand apart so that making a slug needs no host and no rule."""

from typing import Annotated, Literal

from msgspec import Meta, field

from urlhygiene.slugs import Script, slugify
from urlhygiene.support.schema import Group


class Slugs(Group, frozen=True):
    """How titles become URLs."""

    existing: Literal["move", "keep"] = "move"
    headings: bool = False
    tidy_paths: bool = False
    script: Script = "auto"
    fillers: tuple[str, ...] | None = None
    keep: tuple[str, ...] = ()
    replace: dict[str, str] = field(default_factory=dict)
    max_length: Annotated[int, Meta(ge=1)] = 60
    with_id: bool = False

    def apply(self, title: str, language: str, *, whole: bool = False) -> str:
        """A title's slug under these settings. `whole` keeps its fillers."""
        return slugify(
            title,
            language=language,
            script=self.script,
            max_length=self.max_length,
            fillers=() if whole else self.fillers,
            keep=self.keep,
            replace=self.replace,
        )


class SlugSettings(Group, frozen=True):
    """The part of `Settings` that making a slug needs."""

    slugs: Slugs | bool = True

    @property
    def slug_options(self) -> Slugs | None:
        """The options for slugs. None if URLs are left to the generator."""
        return Slugs() if self.slugs is True else self.slugs or None
