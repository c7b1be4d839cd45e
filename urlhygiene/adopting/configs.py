"""Each kind of file that can hold our settings, and how `init` edits our own."""

from pathlib import Path
from typing import Protocol

from urlhygiene.adopting import mkdocs_config, pelican_config
from urlhygiene.adopting.text_file import FileEdit, TextFile
from urlhygiene.settings.config import OWN_FILE


class ConfigEditor(Protocol):
    def enable(self, path: Path, *, is_adopted: bool) -> list[FileEdit]: ...

    def add_setting(self, path: Path, key: str, value: str) -> list[FileEdit]: ...


class _OwnFile:
    def enable(self, path: Path, *, is_adopted: bool) -> list[FileEdit]:
        head = "# Settings for `urlhygiene apply`. None is needed."
        return [] if path.exists() else [TextFile(path).append(head)]

    def add_setting(self, path: Path, key: str, value: str) -> list[FileEdit]:
        file = TextFile(path)
        return [] if file.text.lstrip().startswith("{") else [file.append(f"{key}: {value}")]


def editor_for(path: Path) -> ConfigEditor:
    if path.name == OWN_FILE:
        return _OwnFile()
    return pelican_config if path.suffix == ".py" else mkdocs_config
