"""Edits whichever file holds our settings: `urlhygiene.yml`, or a generator's config."""

from pathlib import Path

from urlhygiene.adopting import mkdocs_config, pelican_config
from urlhygiene.adopting.text_file import FileEdit, TextFile
from urlhygiene.settings.config import OWN_FILE


def enable(path: Path, *, is_adopted: bool) -> list[FileEdit]:
    """Return the edits that turn us on. A site that `is_adopted` keeps its settings."""
    if path.name == OWN_FILE:
        head = "# Settings for `urlhygiene apply`. None is needed."
        return [] if path.exists() else [TextFile(path).append(head)]
    if path.suffix == ".py":
        return pelican_config.enable(path, is_adopted=is_adopted)
    return mkdocs_config.enable(path, is_adopted=is_adopted)


def add_setting(path: Path, key: str, value: str) -> list[FileEdit]:
    if path.name == OWN_FILE:
        file = TextFile(path)
        return [] if file.text.lstrip().startswith("{") else [file.append(f"{key}: {value}")]
    if path.suffix == ".py":
        return pelican_config.add_setting(path, key, value)
    return mkdocs_config.add_setting(path, key, value)
