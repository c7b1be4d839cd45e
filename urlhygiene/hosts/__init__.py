"""The redirect outputs. A new host is a module with a `write` function, and a line here."""

from collections.abc import Callable, Iterable

from urlhygiene.hosts import netlify, nginx, refresh
from urlhygiene.hosts.deployment import Deployment

HOSTS: dict[str, Callable[[Deployment], Iterable[str]]] = {
    "netlify": netlify.write,
    "nginx": nginx.write,
    "html": refresh.write,
}
"""Each writes its files, and returns notices about what it could not express."""
