"""The one exception that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class UserError(Exception):
    """Bad input. The message names the file, the cause and the fix, and needs no traceback."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Say where the input came from, for code that sees only the value."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence with the nearest choice, led by a space, or nothing if none is near."""
    near = get_close_matches(word, list(choices), n=1)
    return f" Did you mean {near[0]}?" if near else ""
