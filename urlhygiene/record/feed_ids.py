"""How a feed id is stored: without the site's address, as a build for another may see it first."""

from urllib.parse import urlsplit

from urlhygiene.urls import SiteUrl

_TAG = "tag:,"


def stored(name: str, site: SiteUrl) -> str:
    if (local := site.local(name)) and site.absolute(local) == name:
        return local
    return name.replace(_tag(site), _TAG, 1) if name.startswith(_tag(site)) else name


def published(name: str, site: SiteUrl) -> str:
    if name.startswith("/"):
        return site.absolute(name)
    return name.replace(_TAG, _tag(site), 1) if name.startswith(_TAG) else name


def _tag(site: SiteUrl) -> str:
    return f"tag:{urlsplit(site.origin).hostname or ''},"
