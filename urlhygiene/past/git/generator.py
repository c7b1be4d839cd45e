"""What the core asks of an adapter, to work out the URLs that old sources had."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from urlhygiene.site.model import Page
from urlhygiene.support.files import read_if_present

ReadFile = Callable[[str], str | None]
"""The text of a file at one commit, by its path from the site's root."""


def read_today(
    root: Path, load: Callable[[ReadFile], dict[str, Any] | None]
) -> tuple[dict[str, Any], list[str]]:
    """Return today's config as it is written, and the files that `load` reads it from."""
    names: list[str] = []

    def read(name: str) -> str:
        names.append(name)
        return read_if_present(root / name)

    return load(read) or {}, names


class OldConfig(NamedTuple):
    """How a site's config differed from today's, as far as its URLs go."""

    content: str
    """The folder of the sources."""
    options: Mapping[str, Any]
    """The generator's own settings that differed, with their values of the time."""
    is_enabled: bool = True
    settings: Any = None
    """Ours as they were written, or None if they were as today."""


class Generator(Protocol):
    @property
    def config_files(self) -> Sequence[str]:
        """From the site's root. The first is the build's own, which takes in the rest."""

    @property
    def folder_config(self) -> str:
        """The name of any file that gives front matter to the pages of its folder."""

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The endings of source files. With none, git is asked only about the history file."""

    @property
    def prefers_yaml(self) -> bool:
        """The style for front matter in a file that has none."""

    def heading_id(self, source: str, heading: str) -> str:
        """The id that a heading gets under today's config, if it gets one."""

    def written_url(self, config: str) -> str | None:
        """The site's address as a config file spells it out today, whatever the environment."""

    def read_config(self, read: ReadFile, folder_configs: Sequence[str] = ()) -> OldConfig | None:
        """Read an old config, and never run it. None if there is none that can be read.

        `folder_configs` are the paths of all the files that were called `folder_config`.
        """

    def describe(self, config: OldConfig, root: Path, source: str) -> Page | None:
        """The page that the file `root / source` made under a config. None if it made none."""

    def copies(self, config: OldConfig, source: str, texts: Iterable[tuple[str, str]]) -> bool:
        """Whether a download or an image was put in the site under a config.

        `texts` are the sources up to that time, each after its path. They are slow to read.
        """


def config_in(
    root: str, generator: Generator, read: ReadFile, folder_configs: Sequence[str] = ()
) -> OldConfig | None:
    """Read the config that lay in a folder. All paths count from the site's root of today."""

    def from_today(path: str) -> str:
        return posixpath.normpath(posixpath.join(root, path))

    from_there = [posixpath.relpath(path, root) for path in folder_configs]
    config = generator.read_config(lambda path: read(from_today(path)), from_there)
    return config._replace(content=from_today(config.content)) if config else None
