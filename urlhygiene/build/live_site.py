"""Publishes a build's snapshot with the site, and reads the last one back from there."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.past import snapshot
from urlhygiene.past.snapshot import Snapshot
from urlhygiene.support.files import Folder, read_if_present
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl

PATH = f"/{snapshot.FILE}"


class Recalled(NamedTuple):
    snapshots: Sequence[Snapshot] = ()
    """Oldest first."""
    notices: Sequence[str] = ()


class SnapshotUrl(NamedTuple):
    site: SiteUrl
    path: str = PATH
    """Any other holds a plain history file."""
    version: str = ""


def named(setting: str) -> SiteUrl:
    with located("published"):
        return SiteUrl.parse(urls.parse_external(setting).removesuffix(snapshot.FILE))


def recall(places: Sequence[SnapshotUrl], way_out: str | None) -> Recalled:
    """The first snapshot that can be read. With a `way_out` to name, a failure stops the build."""
    failures = []
    for place in places:
        try:
            if found := _download(place):
                return Recalled([replace(found, is_public=True)])
        except UserError as error:
            failures.append(str(error))
    if not failures:
        first = places[0].site.absolute(places[0].path)
        return Recalled(notices=[f"There is no {first} yet, so this counts as a first deploy."])
    if way_out is None:
        return Recalled(notices=[f"The published history could not be read: {failures[0]}"])
    raise UserError(
        f"cannot read the history that the live site holds: {failures[0]} This deploy would "
        f"overwrite the only copy.\n  {way_out}"
    )


def _download(place: SnapshotUrl) -> Snapshot | None:
    from urlhygiene.support.http import fetch

    if not place.site.origin:
        raise UserError("the site's URL is unknown. Set it, or set published to that URL.")
    url = place.site.absolute(place.path)
    # Many CDNs ignore a request's cache headers, and know a file by its query too.
    query = f"?fresh={secrets.token_hex(6)}" * (place.path == PATH)
    response = fetch(url + query, headers={"Cache-Control": "no-cache", "Pragma": "no-cache"})
    if response.status not in (200, 404):
        raise UserError(f"{url} answered {response.status}.")
    # Some sites answer every path with a page.
    if response.status == 404 or response.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return None
    if place.path == PATH:
        return snapshot.from_json(response.body, url)
    return snapshot.from_lock(response.body, url, place.version)


def publish(public: Snapshot | None, output: Folder) -> None:
    """With nothing to publish, take away an earlier build's file."""
    if public:
        output.update(snapshot.FILE, snapshot.as_json(public))
    elif read_if_present(output.path / snapshot.FILE).startswith('{"format":'):
        output.remove(snapshot.FILE)
