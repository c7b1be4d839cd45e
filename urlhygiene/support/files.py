"""Reading users' files and writing ours, with the limits and guards that all of them need."""

import gzip
import os
import re
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from io import FileIO
from itertools import accumulate
from pathlib import Path, PurePath
from tempfile import gettempdir

import brotli

from urlhygiene.errors import UserError
from urlhygiene.support.text import lines_of

MAX_BYTES = 100 * 2**20
"""The largest page, history, baseline or import that we read."""
_SCRATCH = ".urlhygiene-*.tmp"
_PLAIN_PATH = re.compile(r"(?:\w[\w.-]*/)*\w[\w.-]*")


def check_size(size: int, name: object) -> None:
    if size > MAX_BYTES:
        raise UserError(
            f"{name}: is larger than the limit of {MAX_BYTES // 2**20} MB. "
            "Check that it is the right file, or split it."
        )


def read_bytes(path: Path | str) -> bytes:
    try:
        with FileIO(path) as file:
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
def _writing(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            f"{path}: cannot be written ({error.strerror}). "
            "Check the disk's free space and the folder's permissions."
        ) from None


def replace(path: Path | str, data: bytes, *, durable: bool = False) -> None:
    """Swap in new content whole, so that a reader or a crash sees the old file or the new one.

    It runs for each page and each old URL, and `pathlib` would double its cost.
    """
    folder = os.path.dirname(path) or "."
    scratch = os.path.join(folder, _SCRATCH.replace("*", os.urandom(6).hex()))
    with _writing(path):
        try:
            mode = stat.S_IMODE(os.stat(path).st_mode)
        except FileNotFoundError:
            mode = None
            os.makedirs(folder, exist_ok=True)
        try:
            with open(scratch, "xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            if mode is not None:
                os.chmod(scratch, mode)
            os.replace(scratch, path)
        except BaseException:
            Path(scratch).unlink(missing_ok=True)
            raise


def _overwrite(path: str, data: bytes) -> None:
    """Write over a file without emptying it.

    ext4 sends a file to the disk when it is replaced or emptied. For pages that have just been
    written, that took a sixth of our time in the `pelican` benchmark.
    """
    with _writing(path), open(path, "r+b") as file:
        file.write(data)
        file.truncate()


def is_scratch(file: str) -> bool:
    """Whether a file is one that `replace` leaves behind if the process is killed."""
    return file.endswith(".tmp") and PurePath(file).match(_SCRATCH)


def sweep(folder: Path) -> None:
    for path in folder.glob(_SCRATCH):
        path.unlink(missing_ok=True)


def gzipped(data: bytes) -> bytes:
    return gzip.compress(data, mtime=0)


PACKERS: dict[str, Callable[[bytes], bytes]] = {".gz": gzipped, ".br": brotli.compress}
"""A server may answer with a compressed twin of a file, so that must agree with it."""


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Wait until no other process is at work on a file. The lock dies with its process."""
    from filelock import FileLock  # slow to import

    # Outside the project, where git would see it. The home folder keeps users apart.
    name = blake2b(os.fsencode(f"{Path.home()} {path.resolve()}"), digest_size=8).hexdigest()
    with _writing(path), FileLock(Path(gettempdir(), f"urlhygiene-{name}.lock")):
        yield


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False


def _leads_up(link: Path) -> bool:
    return link.parent.resolve().is_relative_to(link.resolve())


class Folder:
    """A folder that we write into, and never out of."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._real, self._start = path.resolve(), f"{path}{os.sep}"
        self._is_link = cache(lambda folder: os.path.islink(self.place(folder)))

    def walk(self) -> list[str]:
        """Every file below the folder, with forward slashes."""
        return [file for file, _ in self._entries("")]

    def dates(self) -> dict[str, int]:
        """When each file was last changed."""
        entries = self._entries("")
        return {file: entry.stat(follow_symlinks=False).st_mtime_ns for file, entry in entries}

    def _entries(self, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        try:
            entries = sorted(os.scandir(self.place(prefix)), key=lambda entry: entry.name)
        except OSError:
            return
        folders = []
        for entry in entries:
            if not _is_folder(entry):
                yield prefix + entry.name, entry
            elif entry.name != ".git" and not (entry.is_symlink() and _leads_up(Path(entry.path))):
                folders.append(entry.name)
        for name in folders:
            yield from self._entries(f"{prefix}{name}/")

    def read(self, file: str) -> bytes:
        return read_bytes(self.place(file))

    def is_same_file(self, one: str, other: str) -> bool:
        """Whether two names lead to one file, as on a disk that ignores case."""
        with suppress(OSError):
            return (self.path / one).samefile(self.path / other)
        return False

    def has(self, file: str) -> bool:
        return os.path.isfile(self.place(file))

    def place(self, file: str) -> str:
        """A file's whole path. Making a `Path` of it costs about as much as reading a page."""
        return self._start + file

    def holds(self, file: str) -> bool:
        """Whether writing this file would stay inside the folder, links and all."""
        folders = accumulate(file.split("/")[:-1], "{}/{}".format)
        if _PLAIN_PATH.fullmatch(file) and not any(map(self._is_link, folders)):
            return True
        is_rooted = PurePath(file).anchor  # on Windows, it may name a drive
        return not is_rooted and (self.path / file).parent.resolve().is_relative_to(self._real)

    def write(self, file: str, data: bytes, *, in_place: bool = False) -> None:
        """Replace a file whole. Its twins come first, as a run that is repeated may skip it.

        Writing `in_place` is faster, but a crash can leave half a file.
        """
        self._guard(file)
        for suffix in self._twins(file):
            replace(self.place(file + suffix), PACKERS[suffix](data))
        (_overwrite if in_place else replace)(self.place(file), data)

    def update(self, file: str, data: bytes) -> None:
        """Write a file, unless it has this content, which keeps its date for deploys."""
        path = self.path / file
        if not (path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data):
            self.write(file, data)

    def remove(self, file: str) -> None:
        """Delete a file with its twins, and the folders that this leaves empty."""
        self._guard(file)
        for suffix in (*self._twins(file), ""):
            Path(self.place(file + suffix)).unlink(missing_ok=True)
        for parent in (self.path / file).parents:
            if parent == self.path or parent.is_symlink() or any(parent.iterdir()):
                break
            parent.rmdir()

    def _twins(self, file: str) -> list[str]:
        """Return their suffixes. A `data.csv.gz` with other content is a download of its own."""
        found = [suffix for suffix in PACKERS if self.has(file + suffix)]
        if ".gz" in found and not (file.endswith(".html") or self._is_gzipped(file)):
            found.remove(".gz")
        return found

    def _is_gzipped(self, file: str) -> bool:
        with suppress(OSError, EOFError, zlib.error), gzip.open(self.place(f"{file}.gz")) as packed:
            plain = Path(self.place(file)).read_bytes()
            return packed.read(len(plain) + 1) == plain
        return False

    def _guard(self, file: str) -> None:
        if not self.holds(file):
            raise UserError(
                f"{self.path / file}: lies behind a link that leads out of {self.path}, so it "
                "was not written. Replace the link with a real folder."
            )
