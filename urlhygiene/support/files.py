"""Reading users' files and writing ours, with the limits and guards that all of them need."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path, PurePath
from tempfile import gettempdir

from urlhygiene.errors import UserError
from urlhygiene.support.text import lines_of

MAX_BYTES = 100 * 2**20
"""The largest page, history, baseline or import that we read."""


def check_size(size: int, name: object) -> None:
    if size > MAX_BYTES:
        raise UserError(
            f"{name}: is larger than the limit of {MAX_BYTES // 2**20} MB. "
            "Check that it is the right file, or split it."
        )


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            check_size(os.fstat(file.fileno()).st_size, path)
            return file.read()
    except OSError as error:
        raise UserError(
            f"{path}: cannot be read ({error.strerror}). Check its name and permissions."
        ) from None


def read_if_present(path: Path | None) -> str:
    """The text of a user's file in whatever encoding, or nothing if there is no such file."""
    return lines_of(read_bytes(path)) if path and path.is_file() else ""


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"{path}: cannot be written ({error.strerror}). "
            "Check the disk's free space and the folder's permissions."
        ) from None


def replace(path: Path, data: bytes, *, durable: bool = False) -> None:
    """Swap in new content whole, so that a reader or a crash sees the old file or the new one."""
    scratch = path.with_name(f".urlhygiene-{os.urandom(6).hex()}.tmp")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with scratch.open("xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            if durable and path.exists():
                scratch.chmod(stat.S_IMODE(path.stat().st_mode))
            scratch.replace(path)
        except BaseException:
            scratch.unlink(missing_ok=True)
            raise


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Wait until no other process is at work on a file. The lock dies with its process."""
    from filelock import FileLock  # slow to import

    # Outside the project, where git would see it. The home folder keeps users apart.
    name = blake2b(os.fsencode(f"{Path.home()} {path.resolve()}"), digest_size=8).hexdigest()
    with _writing(path), FileLock(Path(gettempdir(), f"urlhygiene-{name}.lock")):
        yield


class Folder:
    """A folder that we write into, and never out of."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._real = path.resolve()
        self._is_link = cache(lambda folder: (path / folder).is_symlink())

    def walk(self) -> list[str]:
        """Every file below the folder, with forward slashes."""
        found: list[str] = []
        for parent, folders, names in os.walk(self.path, followlinks=True):
            here = Path(parent)
            circular = here.is_symlink() and here.parent.resolve().is_relative_to(here.resolve())
            if circular:
                folders.clear()
                continue
            folders[:] = sorted(set(folders) - {".git"})
            prefix = "" if here == self.path else f"{here.relative_to(self.path).as_posix()}/"
            found += (prefix + name for name in sorted(names))
        return found

    def read(self, file: str) -> bytes:
        return read_bytes(self.path / file)

    def holds(self, file: str) -> bool:
        """Whether writing this file would stay inside the folder, links and all."""
        path = PurePath(file)  # on Windows, it may name a drive or have backslashes
        if path.anchor:
            return False
        folders = accumulate(path.parts[:-1], "{}/{}".format)
        if ".." not in path.parts and not any(map(self._is_link, folders)):
            return True
        return (self.path / file).parent.resolve().is_relative_to(self._real)

    def write(self, file: str, data: bytes) -> None:
        """Write a page. In place, because a rename costs several times as much."""
        path = self._guard(file)
        with _writing(path):
            try:
                status = path.lstat()
            except FileNotFoundError:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                return
            if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
                replace(path, data)  # Pelican can link its output to the sources
                return
            with path.open("r+b") as opened:
                opened.write(data)
                opened.truncate()

    def update(self, file: str, data: bytes) -> None:
        """Replace a file whole, unless it has this content, which keeps its date for deploys."""
        path = self._guard(file)
        if not (path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data):
            replace(path, data)

    def remove(self, file: str) -> None:
        """Delete a file, and the folders that this leaves empty."""
        path = self._guard(file)
        path.unlink(missing_ok=True)
        for parent in path.parents:
            if parent == self.path or parent.is_symlink() or any(parent.iterdir()):
                break
            parent.rmdir()

    def _guard(self, file: str) -> Path:
        if not self.holds(file):
            raise UserError(
                f"{self.path / file}: lies behind a link that leads out of {self.path}, so it "
                "was not written. Replace the link with a real folder."
            )
        return self.path / file
