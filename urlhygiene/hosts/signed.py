"""Files that are wholly ours, in a folder where the user may keep others."""

from collections.abc import Mapping

from urlhygiene.errors import UserError
from urlhygiene.support import files

SIGNATURE = "# Written by urlhygiene."


def write(folder: files.Folder, texts: Mapping[str, str], setting: str) -> None:
    """Write all the files, or none if one would replace a file without our signature."""
    for name in texts:
        path = folder.path / name
        if path.is_file() and not files.read_if_present(path).startswith(SIGNATURE):
            raise UserError(
                f"{path}: is not ours to replace. Move it, or choose another {setting}."
            )
    files.sweep(folder.path)
    for name, text in texts.items():
        folder.update(name, text.encode())
