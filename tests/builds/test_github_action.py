"""The GitHub action, run as a runner would, in checkouts of a local repository."""

import re
import shutil
from typing import NamedTuple

import pytest
import yaml
from support.sites import Folder, MkDocs, Pelican, Result, prose, run
from support.tools import REPOSITORY, program

ACTION = REPOSITORY / "plugins/github"
DEFINITION = yaml.safe_load((ACTION / "action.yml").read_text())
(STEP,) = DEFINITION["runs"]["steps"]
NO_COMMIT = "0" * 40


class Job(NamedTuple):
    log: Result
    summary: str


class Hub(Folder):
    """The repository as GitHub holds it."""

    def tip(self):
        return self.git("rev-parse", "HEAD").stdout.strip()

    def branch(self):
        self.git("switch", "-qc", "topic")

    def open_pull_request(self):
        self.commit()
        self.git("switch", "-q", "--detach", "main")
        self.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
        self.git("update-ref", "refs/pull/1/merge", "HEAD")
        self.git("switch", "-q", "main")

    def check_out(self, ref):
        """As actions/checkout does by default: one commit, and no other branch."""
        runner = Folder(self.root.parent / "runner")
        local = re.sub(r"^refs/(heads/)?", lambda m: "refs/remotes/" + "origin/" * bool(m[1]), ref)
        runner.git("init", "-q")
        runner.git("remote", "add", "origin", self.root.as_uri())
        runner.git("fetch", "-q", "--no-tags", "--depth=1", "origin", f"+{ref}:{local}")
        branch = ["-B", ref.removeprefix("refs/heads/")] if "/heads/" in ref else []
        runner.git("checkout", "-q", *branch, local)
        return runner


def act(runner, ref="refs/pull/1/merge", *, before="", code=0, inputs=None):
    """Run the action's one step, with its expressions filled in."""
    defaults = {name: each["default"] for name, each in DEFINITION["inputs"].items()}
    context = {f"inputs.{name}": value for name, value in (defaults | (inputs or {})).items()}
    context |= {"github.event.before": before, "github.event.repository.default_branch": "main"}

    def filled(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)

    is_pull = ref.startswith("refs/pull/")
    summary = runner.root.parent / "summary.md"
    env = {
        **{name: filled(value) for name, value in STEP["env"].items()},
        **dict.fromkeys(("CI", "GITHUB_ACTIONS"), "true"),
        "GITHUB_ACTION_PATH": str(ACTION),
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_EVENT_NAME": "pull_request" if is_pull else "push",
        "GITHUB_BASE_REF": "main" if is_pull else "",
        "GITHUB_REF": ref,
        "GITHUB_REF_NAME": ref.split("/", 2)[2],
    }
    folder = runner.root / filled(STEP["working-directory"])
    log = run("bash", "-eo", "pipefail", "-c", STEP["run"], cwd=folder, env=env, code=code)
    return Job(log, summary.read_text())


def pull_request(hub, **options):
    hub.open_pull_request()
    return act(hub.check_out("refs/pull/1/merge"), **options)


@pytest.fixture
def hub(tmp_path):
    return Hub(tmp_path / "hub")


def published(site, hub, *arguments):
    site.page("a.md", "First Title", prose("a"))
    site.page("b.md", "Other Page", prose("b"))
    site.build(*arguments)
    hub.commit()
    return site


@pytest.fixture
def docs(hub):
    return published(MkDocs(hub.root), hub)


def test_a_pull_request_shows_its_own_changes_only(hub, docs):
    hub.branch()
    docs.rename("a.md", "renamed.md")
    docs.page("renamed.md", "Second Title", prose("a"))
    hub.commit()
    hub.git("switch", "-q", "main")
    docs.page("c.md", "Merged Before", prose("c"))
    docs.publish()
    hub.git("switch", "-q", "topic")
    hub.open_pull_request()
    docs.page("d.md", "Merged After", prose("d"))
    docs.publish()

    runner = hub.check_out("refs/pull/1/merge")
    summary = act(runner).summary
    assert re.search(r"/first-title/.*/second-title/", summary)
    assert "merged-" not in summary
    assert runner.git("status", "--porcelain").text == ""


def test_a_lost_page_fails_after_the_summary_and_the_annotations(hub, docs):
    hub.branch()
    docs.source("a.md").unlink()
    job = pull_request(hub, code=1)
    assert re.search(r"lost.*/first-title/", job.summary, re.IGNORECASE)
    assert "::error title=urlhygiene::A page or a feed is lost." in job.log
    assert "title=url-lost::" in job.log


def test_a_finding_in_a_subfolder_is_put_on_its_line(hub):
    site = published(MkDocs(hub.root / "my site"), hub)
    hub.branch()
    site.page("c.md", "New Page", "[Dead](/missing/)")
    job = pull_request(hub, code=1, inputs={"working-directory": "my site"})
    assert "/new-page/" in job.summary
    assert "::error file=my site/docs/c.md,line=5,title=link-broken::" in job.log
    assert "is lost" not in job.log


def test_pelicans_publishing_config(hub):
    site = Pelican(hub.root)
    site.write("publishconf.py", site.read("pelicanconf.py") + "FEED_ALL_RSS = 'all.rss'\n")
    published(site, hub, "-s", "publishconf.py")
    hub.branch()
    site.write("publishconf.py", site.read("pelicanconf.py"))
    job = pull_request(hub, code=1, inputs={"config-file": "publishconf.py"})
    assert re.search(r"lost.*/all\.rss", job.summary, re.IGNORECASE)


def test_a_site_that_apply_keeps(hub):
    def build(folder, name, more=""):
        shutil.rmtree(folder.root / "site", ignore_errors=True)
        folder.write("site/index.html", f'<title>Home</title><a href="/{name}/">Go</a>{more}')
        folder.write(f"site/{name}/index.html", f"<title>Guide</title><main>{prose('a')}</main>")
        folder.cli("apply", "site", "--site-url", "https://site.example/", code=None)

    build(hub, "old-guide")
    hub.commit()
    hub.branch()
    hub.open_pull_request()
    runner = hub.check_out("refs/pull/1/merge")
    build(runner, "new-guide")
    runner.write("site/index.html", runner.read("site/index.html") + '<a href="/missing/">Go</a>')
    job = act(runner, code=1, inputs={"built-folder": "site"})
    assert re.search(r"/old-guide/.*/new-guide/", job.summary)
    assert "file=site/index.html" in job.log


@pytest.mark.parametrize("case", ["main", "forced", "new branch", "tag as base"])
def test_a_push_of_two_commits(hub, docs, case):
    hub.git("tag", "v1")
    if case == "forced":
        hub.commit(date="2024-02-02T12:00:00+00:00")
    before = hub.tip() if case in ("main", "forced") else NO_COMMIT
    hub.git("reset", "-q", "v1")
    if case == "new branch":
        hub.branch()
    docs.page("a.md", "Second Title", prose("a"))
    hub.commit()
    hub.commit()
    ref = "refs/heads/topic" if case == "new branch" else "refs/heads/main"
    inputs = {"base": "v1"} if case == "tag as base" else {}
    job = act(hub.check_out(ref), ref, before=before, inputs=inputs)
    assert re.search(r"/first-title/.*/second-title/", job.summary)


def test_a_repositorys_first_push_passes(hub, docs):
    job = act(hub.check_out("refs/heads/main"), "refs/heads/main", before=NO_COMMIT)
    assert job.summary.strip()
    assert "/first-title/" not in job.summary


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [({"base": "no-such-tag"}, "no commit"), ({"config-file": "$(touch x) y.yml"}, "log says")],
)
def test_a_wrong_input_is_told_in_the_summary(hub, docs, inputs, reason):
    hub.branch()
    job = pull_request(hub, code=1, inputs=inputs)
    assert "could not compare" in job.summary
    assert reason in job.summary
    assert next(iter(inputs.values())) in job.log


def test_the_manuals_workflow_under_actionlint(hub):
    manual = (REPOSITORY / "docs/ci.md").read_text()
    workflow = re.search(r"```yaml\n(# \.github/workflows/urls.yml\n.*?)```", manual, re.DOTALL)[1]
    shutil.copytree(ACTION, hub.root / "plugins/github")
    hub.write(".github/workflows/urls.yml", workflow)
    hub.commit()
    assert run(program("actionlint"), cwd=hub.root).text == ""
    assert "${{" not in STEP["run"]
    assert [name for name in DEFINITION["inputs"] if f"| `{name}` |" not in manual] == []

    hub.write(".github/workflows/urls.yml", workflow.replace("working-directory", "misspelt"))
    assert 'input "misspelt" is not defined' in run(program("actionlint"), cwd=hub.root, code=1)
