"""What a CI service says about a build, by the variables that it documents."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from urlhygiene.support.git_branch import USUAL_DEFAULTS

_SERVICES = (
    *("GITHUB_ACTIONS", "GITLAB_CI", "NETLIFY", "READTHEDOCS", "TF_BUILD", "JENKINS_URL"),
    *("CF_PAGES", "WORKERS_CI", "VERCEL", "RENDER_SERVICE_ID", "AWS_JOB_ID"),
)
_PULL_REQUEST_IDS = (
    *("CI_MERGE_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_IID"),  # GitLab
    "PULL_REQUEST",  # Netlify
    "VERCEL_GIT_PULL_REQUEST_ID",
    "SYSTEM_PULLREQUEST_PULLREQUESTID",  # Azure
    *("CHANGE_ID", "ghprbPullId", "gitlabMergeRequestIid"),  # Jenkins
    *("CIRCLE_PULL_REQUEST", "TRAVIS_PULL_REQUEST", "BITBUCKET_PR_ID", "BUILDKITE_PULL_REQUEST"),
    "CI_COMMIT_PULL_REQUEST",  # Woodpecker
    "IS_PULL_REQUEST",  # Render
    "AWS_PULL_REQUEST_ID",  # Amplify
)
_PULL_REQUEST_KINDS = {
    "GITHUB_EVENT_NAME": (
        *("pull_request", "pull_request_target", "merge_group"),
        *("pull_request_review", "pull_request_review_comment"),
    ),
    "CI_PIPELINE_SOURCE": ("merge_request_event", "external_pull_request_event"),
    "CONTEXT": ("deploy-preview", "branch-deploy", "dev"),
    "READTHEDOCS_VERSION_TYPE": ("external",),
    "VERCEL_ENV": ("preview", "development"),
    "BUILD_REASON": ("PullRequest",),
}
_BRANCHES = (
    *("GITHUB_REF", "GITHUB_REF_NAME", "CI_COMMIT_BRANCH", "CI_COMMIT_REF_NAME"),
    *("CF_PAGES_BRANCH", "WORKERS_CI_BRANCH", "BUILD_SOURCEBRANCH", "BRANCH_NAME", "GIT_BRANCH"),
    *("CIRCLE_BRANCH", "TRAVIS_BRANCH", "BITBUCKET_BRANCH", "BUILDKITE_BRANCH"),
    *("RENDER_GIT_BRANCH", "AWS_BRANCH"),
)
_TAGS = ("CI_COMMIT_TAG", "TAG_NAME", "CIRCLE_TAG", "TRAVIS_TAG", "BITBUCKET_TAG", "BUILDKITE_TAG")
ANY_TAG = "refs/tags"


class CiRun(NamedTuple):
    is_pull_request: bool
    """Or a deploy preview."""
    branch: str
    """Nothing if it is unknown. All tags count as one branch."""
    is_default_branch: bool


def is_on(value: str | None) -> bool:
    return (value or "").strip().lower() not in ("", "0", "false", "no", "off")


def ci_run(variables: Mapping[str, str]) -> CiRun | None:
    """None on a laptop."""
    is_service = any(is_on(variables.get(name)) for name in _SERVICES)
    if not is_on(variables.get("CI") or str(is_service)):
        return None
    is_pull_request = any(is_on(variables.get(name)) for name in _PULL_REQUEST_IDS) or any(
        variables.get(name) in kinds for name, kinds in _PULL_REQUEST_KINDS.items()
    )
    branch, default = _branch(variables), _default_branch(variables)
    is_default = branch == default if default else branch in USUAL_DEFAULTS
    return CiRun(is_pull_request, branch, is_default or is_on(variables.get("BRANCH_IS_PRIMARY")))


def lasting_origin(variables: Mapping[str, str], origin: str) -> str:
    """Return production's origin in place of one that a service has made for this build alone."""
    project = re.fullmatch(r"https://[^.]+\.([^.]+\.pages\.dev)", origin)
    if project and origin == variables.get("CF_PAGES_URL"):
        return f"https://{project[1]}"
    vercels = variables.get("VERCEL_PROJECT_PRODUCTION_URL")
    if vercels and origin == f"https://{variables.get('VERCEL_URL')}":
        return f"https://{vercels}"
    is_netlifys = origin in (variables.get("DEPLOY_URL"), variables.get("DEPLOY_PRIME_URL"))
    return variables.get("URL", origin) if is_netlifys and "NETLIFY" in variables else origin


def _branch(variables: Mapping[str, str]) -> str:
    name = next(filter(None, map(variables.get, _BRANCHES)), "")
    is_tag = name.startswith(f"{ANY_TAG}/") or variables.get("GITHUB_REF_TYPE") == "tag"
    if is_tag or any(map(variables.get, _TAGS)):
        return ANY_TAG
    return name.removeprefix("refs/heads/").removeprefix("origin/")


def _default_branch(variables: Mapping[str, str]) -> str:
    with suppress(KeyError, OSError, ValueError, TypeError):
        event = json.loads(Path(variables["GITHUB_EVENT_PATH"]).read_bytes())
        return str(event["repository"]["default_branch"])
    return variables.get("CI_DEFAULT_BRANCH", "")
