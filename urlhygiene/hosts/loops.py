"""The user's rules that send a page's visitors to an old URL of it, once it has moved back.

A refresh page closes such a loop too, so it needs no host of ours. Those that read `_redirects`
judge that file themselves, as each does in its own way.
"""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from urlhygiene.hosts import apache
from urlhygiene.hosts.host import Deployment, only
from urlhygiene.site.model import Problem
from urlhygiene.support.files import read_if_present
from urlhygiene.support.git_process import nearest_file


class _Rule(msgspec.Struct):
    source: str = ""
    destination: str = ""
    has: object = None
    missing: object = None


class _Config(msgspec.Struct):
    redirects: list[_Rule] = []
    hosting: "_Config | list[_Config]" = []


def find(deployment: Deployment) -> Iterator[Problem]:
    is_elsewhere = deployment.provider is not None
    if apache.HOST in deployment.hosts or not is_elsewhere:
        yield from apache.loops(deployment)
    for file in () if is_elsewhere else ("vercel.json", "firebase.json"):
        with suppress(msgspec.MsgspecError, RecursionError):
            text = read_if_present(nearest_file(deployment.site.root, file))
            config = msgspec.json.decode(text, type=_Config)
            sites = config.hosting if isinstance(config.hosting, list) else [config.hosting]
            # Of several sites in one file, the others' rules are no loop for this one.
            for rule in (sites[0] if len(sites) == 1 else config).redirects:
                if not (rule.has or rule.missing):
                    yield from deployment.loop_through(only(rule.source), rule.destination, file)
