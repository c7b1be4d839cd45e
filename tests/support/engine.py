"""What the tests that run on every host need from the program behind one."""

from contextlib import AbstractContextManager
from math import inf
from urllib.parse import quote

USERS_OLD, USERS_NEW = "/users-own-rule", "/users-own-target"


class Engine(AbstractContextManager):
    """It is entered once for many sites, so it may keep a process running until its exit."""

    host: str
    """Its word in the `hosts` setting."""
    variants = ({},)
    """The host's options, in each form that is worth a run."""
    longest_rule = inf
    """In characters. A longer one is left to its refresh page."""

    def __exit__(self, *_):
        pass

    def spell(self, path):
        """A page's URL as the host wants it encoded."""
        return quote(path)

    def can_reach(self, path):
        """Whether a rule can lead to a page. If not, that is left to a refresh page."""
        return True

    def add_users_rule(self, output, base):
        """Before our files are written: a 302 from `base + USERS_OLD` to `USERS_NEW`.

        An engine whose users keep their rules outside the output adds this one in `serve`.
        """

    def serve(self, root, output, base=""):
        """A context with a `get(path)` that gives an `Answer`, for `output` at the sub-path."""
        raise NotImplementedError

    def targets(self, root, output):
        """Where the written rules lead, in encoded form. Fails on a line that is no rule."""
        raise NotImplementedError
