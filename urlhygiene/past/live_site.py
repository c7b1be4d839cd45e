"""Publishes a build's record with the site, and reads the last one back from there."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.record import copies
from urlhygiene.record.copies import Copy
from urlhygiene.record.model import Record
from urlhygiene.support.files import Folder, read_if_present
from urlhygiene.urls import SiteUrl

PATH = f"/{copies.PUBLIC_FILE}"


class Deployed(NamedTuple):
    """What earlier deploys have left."""

    cached: Copy | None = None
    public: Copy | None = None
    notices: Sequence[str] = ()

    @property
    def copies(self) -> list[Copy]:
        return [each for each in (self.cached, self.public) if each]


class RecordUrl(NamedTuple):
    site: SiteUrl
    path: str = PATH
    """Any other holds a plain lock."""
    version: str = ""


def named(setting: str) -> SiteUrl:
    with located("published"):
        return SiteUrl.parse(urls.parse_external(setting).removesuffix(copies.PUBLIC_FILE))


def read(places: Sequence[RecordUrl], way_out: str | None) -> Deployed:
    """Return the first copy that can be read. With a `way_out` to name, a failure is fatal."""
    failures = []
    for place in places:
        try:
            if found := _download(place):
                return Deployed(public=found)
        except UserError as error:
            failures.append(str(error))
    if not failures:
        first = places[0].site.absolute(places[0].path)
        return Deployed(notices=[f"There is no {first} yet, so this counts as a first deploy."])
    if way_out is None:
        return Deployed(notices=[f"The published history could not be read: {failures[0]}"])
    raise UserError(
        f"cannot read the history that the live site holds: {failures[0]} This deploy would "
        f"overwrite the only copy.\n  {way_out}"
    )


def _download(place: RecordUrl) -> Copy | None:
    from urlhygiene.support.http import fetch

    if not place.site.origin:
        raise UserError("the site's URL is unknown. Set it, or set published to that URL.")
    url = place.site.absolute(place.path)
    # Many CDNs ignore a request's cache headers, and know a file by its query too.
    query = f"?fresh={secrets.token_hex(6)}" if place.path == PATH else ""
    response = fetch(url + query, headers={"Cache-Control": "no-cache", "Pragma": "no-cache"})
    if response.status not in (200, 404):
        raise UserError(f"{url} answered {response.status}.")
    # Some sites answer every path with a page.
    if response.status == 404 or response.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return None
    return copies.unbundle(response.body, url, place.version)


def publish(public: Record | None, output: Folder) -> None:
    """With nothing to publish, take away an earlier build's file."""
    if public:
        output.update(copies.PUBLIC_FILE, copies.bundle(public))
    elif read_if_present(output.path / copies.PUBLIC_FILE).startswith('{"format":'):
        output.remove(copies.PUBLIC_FILE)
