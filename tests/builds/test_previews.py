"""Builds that are not publication: previews, and those that hold a post back."""

import os
import signal
import subprocess
import sys
import weakref
from datetime import UTC, datetime, timedelta

import pytest
from support import stand_in
from support.servers import free_port, is_listening, wait_until
from support.sites import environment, run
from support.stand_in_site import StandIn

from urlhygiene.build.facade import Mode, Session, Strictness

LOCKED = {"URLHYGIENE_LOCKED": "1"}
BROKEN = '<a href="/nowhere/">x</a>'


def test_a_variable_makes_any_build_a_preview(site):
    site.page("a.md", "First Title")
    site.build()
    before = site.lock
    site.page("a.md", "Half Typ", BROKEN)
    assert "[link-broken]" in site.build_strictly(env={"URLHYGIENE_PREVIEW": "1"})
    site.build(code=1, env={"URLHYGIENE_PREVIEW": "0"})
    assert site.lock == before


def test_the_quickstarts_livereload_is_a_preview(pelican):
    answers = "\n".join(["", "Blog", "Me", "en", "n", "n", "UTC", "y", *"nnnnnnnn"]) + "\n"
    run("pelican-quickstart", cwd=pelican.root, stdin=answers)
    port = free_port()
    pelican.write("tasks.py", pelican.read("tasks.py").replace("8000", str(port)).encode())
    pelican.configure()
    pelican.page("a.md", "First Title")
    pelican.build()
    before = pelican.lock
    pelican.page("a.md", "Half Typ", BROKEN)
    with (pelican.root / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "invoke", "livereload"],
            cwd=pelican.root,
            env=environment(BROWSER="true"),
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        wait_until(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None, pelican.read("log")
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert "[link-broken]" in pelican.read("log")
    assert pelican.lock == before


def test_a_long_preview_keeps_no_earlier_build_alive(tmp_path):
    site, session = StandIn(tmp_path), Session(stand_in.Console())
    site.page("a.md", "First Title")
    site.publish()
    session.start(Mode.PREVIEW)
    git_processes = []
    for _ in range(3):
        rebuild = stand_in.Run(session, site.root, site.output)
        rebuild.render()
        session.finish(rebuild.build, rebuild.inventory, Strictness())
        git_processes.append(weakref.ref(rebuild.build.job.sources.repository._objects))
    assert git_processes[0]() is None


class Blog:
    def __init__(self, site):
        self.site = site
        self.configure(holds_back=True)
        self.post("old", datetime(2020, 1, 1, tzinfo=UTC), "news")

    def configure(self, holds_back):
        if self.site.generator == "pelican":
            self.site.configure(WITH_FUTURE_DATES=not holds_back)
        else:
            options = {"draft_if_future_date": holds_back, "post_url_format": "{slug}"}
            self.site.configure(plugins=[{"blog": options}], theme="material")
            self.site.page("blog/index.md", body="# Blog")

    def post(self, name, date, group):
        if self.site.generator == "pelican":
            return self.site.page(f"{name}.md", f"Post {name}", date=str(date), tags=[group])
        return self.site.page(
            f"blog/posts/{name}.md", f"Post {name}", date=date, categories=[group]
        )


def test_a_scheduled_post_that_a_build_listed_is_not_lost_when_held_back(site):
    blog = Blog(site)
    blog.configure(holds_back=False)
    file = blog.post("soon", datetime(2999, 1, 1, tzinfo=UTC), "future")
    site.build()
    before = site.lock
    assert "post-soon/" in before
    blog.configure(holds_back=True)
    assert "Held back" in site.build_strictly(env=LOCKED)
    site.build_strictly()
    assert site.lock == before
    file.unlink()
    assert "[url-lost]" in site.build(code=1)


def test_a_post_was_live_while_the_config_of_its_time_did_not_hold_it_back(site):
    blog = Blog(site)
    blog.configure(holds_back=False)
    site.publish()
    file = blog.post("soon", datetime(2999, 1, 1, tzinfo=UTC), "news")
    site.commit()
    file.write_text(file.read_text().replace("Post soon", "Out now").replace("2999", "2021"))
    blog.configure(holds_back=True)
    site.commit()
    site.build()
    folder = "/blog" if site.generator == "mkdocs" else ""
    site.assert_answers({f"{folder}/post-soon/": f"{folder}/out-now/"})


@pytest.mark.parametrize("depth", [(), ("--depth", "1")], ids=["full", "shallow"])
def test_the_coming_of_its_date_fails_no_locked_build(site, tmp_path, depth):
    blog, now = Blog(site), datetime.now(UTC).replace(microsecond=0)
    site.build()
    blog.post("soon", now - timedelta(days=2), "future")
    site.commit(date=(now - timedelta(days=5)).isoformat())
    site.commit(date=now.isoformat())
    site.clone(tmp_path / "ci", *depth)
    site.build_strictly(env=LOCKED)
    blog.post("ordinary", datetime(2019, 1, 1, tzinfo=UTC), "news")
    result = site.build(code=1, env=LOCKED)
    assert "post-ordinary/" in result
    assert "post-soon/" not in result
