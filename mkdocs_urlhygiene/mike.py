"""Where a build is deployed: under mike, which need not be installed, or by `gh-deploy`."""

import json
import os
import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from urlhygiene.build.facade import PagesBranch, SiteUrl, located, urls

_VERSION = "MIKE_DOCS_VERSION"
_BRANCH, _CONFIG = "URLHYGIENE_MIKE_BRANCH", "URLHYGIENE_MIKE_CONFIG"
_OPTIONS = {"remote": "remote", "branch": "name", "deploy_prefix": "folder", "aliases": "aliases"}
"""Those of mike's command line, each with its field of a `PagesBranch`."""


def pass_on(arguments: Mapping[str, Any], config: MkDocsConfig) -> None:
    """Put mike's options in the environment, since mike builds in another process without them."""
    given = {field: arguments.get(option) for option, field in _OPTIONS.items()}
    os.environ[_BRANCH] = json.dumps({k: v for k, v in given.items() if v is not None})
    os.environ[_CONFIG] = config.config_file_path


def site_urls(config: MkDocsConfig) -> tuple[SiteUrl, SiteUrl, str]:
    """Where the build is served, where its canonicals point, and its version under mike."""
    with located("site_url"):
        canonical = SiteUrl.parse(config.site_url)
    if not (version := os.environ.get(_VERSION, "")):
        return canonical, canonical, ""
    with located("mike's version"):
        urls.check_path(version, version)
    if "mike" not in config.plugins:  # `mike deploy` adds it, and our commands do not
        canonical = SiteUrl(canonical.origin, f"{canonical.base}/{urls.escape(version)}")
    # mike has put the version, or its `canonical_version`, at the end of site_url.
    base = f"{posixpath.dirname(canonical.base).rstrip('/')}/{urls.escape(version)}"
    return SiteUrl(canonical.origin, base), canonical, version


def pages_branch(config: MkDocsConfig, *, is_gh_deploy: bool) -> PagesBranch | None:
    """Return the branch that `gh-deploy` or mike puts the site in."""
    if not (is_gh_deploy or os.environ.get(_VERSION)):
        return None
    folder = config.plugins["mike"].config["deploy_prefix"] if "mike" in config.plugins else ""
    branch = PagesBranch(config.remote_name, config.remote_branch, "" if is_gh_deploy else folder)
    return branch._replace(**json.loads(os.environ.get(_BRANCH, "{}")))


def users_config(config: MkDocsConfig) -> Path | None:
    """Return the config file. mike builds from a temporary copy that lies beside it."""
    path = Path(os.environ.get(_CONFIG) or config.config_file_path or "")
    return path if path.is_file() else None
