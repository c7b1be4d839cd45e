"""A team that edits, branches, merges and reverts at random, and answers its builds truthfully.

After each step it deploys main, and an oracle judges what visitors get.
"""

import re

from support.deploys import CI
from support.messages import offers
from support.oracle import Backlog, FaultError, Oracle
from support.questions import Knowledge, is_obvious
from support.visitor import Visitor, own_words
from support.writer import EDITS, MARKER, Writer

WORK_WITH_GIT = ["merge", "squash", "revert", "commit_unbuilt", "commit_unbuilt"]
TITLE = re.compile(r"/title-(t[a-j]+x)(?![\w/.]*#)")
"""In the URL of a page, and not in a deep link."""
MOST_BUILDS = 12
"""For one step to pass."""


class Team(Writer):
    oracle_type = Oracle
    has_history = True
    """Whether builds can read the commits that no build recorded."""

    def __init__(self, site, seed):
        super().__init__(site, seed)
        self.oracle, self.knowledge = self.oracle_type(self.counts), Knowledge()
        self.last_holders = {}
        """The marker that a build or a commit of this branch last had at each URL."""
        self.unbuilt = {}, {}
        """The pages and the markers of the last commit that has no build's files."""
        self.ever_retired, self.ever_moved, self.unanswered = set(), set(), set()
        self.needless_questions = []

    def play(self, steps):
        self.site.write(".gitattributes", "urls.lock merge=union\nurls.snapshot merge=union\n")
        self.site.write("theme/main.html", "<!doctype html><title>T</title>{{ page.content }}")
        self.configure(flat=False)
        for _ in range(3):
            self.add()
        self.publish()
        for _ in range(steps):
            self.step()
        if self.needless_questions:
            raise self.needless_questions[0]

    def step(self):
        name = self.random.choice(["any_edit"] * len(EDITS) + WORK_WITH_GIT)
        self.counts["steps"] += 1
        self.log.append(f"{self.counts['steps']}. {name}")
        getattr(self, name)()
        if name != "commit_unbuilt":
            self.publish()

    def any_edit(self):
        before = self.markers()
        super().any_edit()
        self.count_renames(before)

    def count_renames(self, before):
        now = self.markers()
        self.counts["renames"] += sum(now.get(each, name) != name for each, name in before.items())

    def words(self):
        return {marker: own_words(self.text(name)) for marker, name in self.markers().items()}

    # Work with git.

    def commit_unbuilt(self):
        """An edit on the web. Sometimes CI deploys it, but nobody commits that build's files."""
        self.any_edit()
        self.site.commit()
        self.note_unrelated_returns()
        self.knowledge = self.knowledge.after_commit(self.words())
        self.unbuilt = self.urls_from_names(), self.markers()
        self.note_undeployed(self.unbuilt[0])
        if self.random.random() < 0.5:
            self.deploy_unbuilt()

    def deploy_unbuilt(self):
        self.log.append(" deploy")
        if self.build(CI).code == 0:
            self.check(Visitor(self.site.output))
        self.site.git("checkout", "-q", "--", ".")

    def merge(self, *options):
        main = self.oracle.backlog, self.knowledge, dict(self.last_holders)
        self.oracle.backlog = main[0] + Backlog()
        self.site.git("checkout", "-qB", "work")
        for _ in range(self.random.randint(1, 3)):
            self.any_edit()
            self.note_undeployed(self.settle().pages)
        backlog, knowledge, holders = self.oracle.backlog, self.knowledge, self.last_holders
        self.oracle.backlog, self.knowledge, self.last_holders = main
        self.log.append(" back on main")
        self.site.git("checkout", "-q", "main")
        if self.random.random() < 0.6:
            self.any_edit()
            self.publish()
        if self.try_git("merge", *(options or ["--no-ff", "--no-commit"]), "work"):
            self.oracle.backlog += backlog
            self.knowledge = self.knowledge.merged(knowledge)
            self.last_holders |= holders

    def squash(self):
        self.merge("--squash")

    def revert(self):
        commit = self.random.choice(["HEAD", "HEAD", "HEAD~1", "HEAD~2"])
        parents = self.site.git("rev-list", "--parents", "-1", commit, code=None)
        if parents.code == 0 and (number := len(parents.stdout.split()) - 1):
            before = self.markers()
            if self.try_git("revert", "--no-commit", *["-m1"] * (number > 1), commit):
                self.count_renames(before)
                self.note_revert()

    def note_revert(self):
        """A revert may take back an answer, or put back one that a page's return had undone."""
        self.knowledge = self.knowledge.without_retired(self.knowledge.retired)
        self.oracle.backlog.retired += self.ever_retired
        self.unanswered |= self.ever_moved

    def try_git(self, *arguments):
        """The team gives up on a conflict, and on a result that has one page or section twice."""
        code = self.site.git(*arguments, code=None).code
        is_sound = not code and self.is_sound()
        self.log.append(f" git {' '.join(arguments)}: {'done' if is_sound else 'given up'}")
        self.counts[arguments[0]] += is_sound
        self.conclude() if is_sound else self.site.git("reset", "-q", "--hard")
        return is_sound

    def is_sound(self):
        markers = MARKER.findall("".join(map(self.text, self.files())))
        return (
            bool(markers)
            and len(set(markers)) == len(markers)
            and len(self.markers()) == len(self.files())
        )

    def conclude(self):
        """End a merge or a revert."""
        self.site.commit()

    # Building.

    def run_build(self, env=None):
        return self.site.build(code=None, env=env)

    def run_command(self, *arguments):
        return self.site.cli(*arguments)

    def build(self, env=None):
        self.counts["builds"] += 1
        self.note_unrelated_returns()
        if not self.has_history:
            self.note_rewrites(self.urls_from_names(), self.markers())
            self.note_rewrites(*self.unbuilt)
            self.note_changed_returns()
        return self.hear(self.run_build(env))

    def note_rewrites(self, pages, markers):
        """Without the commits, a new page in a deleted page's file looks like a rewrite of it.

        That is only so if it has that page's URL too, and no file has any of that page's text.
        `pages` has the marker at each URL.
        """
        known = self.knowledge.names
        new = {markers[each]: url for url, each in pages.items() if self.looks_new(each)}
        for marker, name in known.items():
            is_gone = marker not in markers or self.looks_new(marker)
            is_gone = is_gone and marker not in {*self.oracle.retired, *self.knowledge.retired}
            if is_gone and marker in self.oracle.owners.get(new.get(name), ()):
                self.oracle.allow_rewrite(marker, pages[new[name]])

    def looks_new(self, marker):
        """Whether no build has had a page, or one has and it has nothing left but its marker."""
        if marker not in self.knowledge.names:
            return True
        words = self.words().get(marker, {marker})
        own = {word for word in words if word.startswith("w") or word in self.titles}
        return bool(own) and own.isdisjoint(self.knowledge.versions[marker][0])

    def note_unrelated_returns(self):
        """A retired page that is back with none of its last paragraphs looks like a namesake."""
        for marker in self.oracle.retired & self.markers().keys():
            body = {word for word in self.words()[marker] if word.startswith("w")}
            if all(body.isdisjoint(last) for last in self.knowledge.versions.get(marker, [body])):
                self.oracle.unrecognisable.add(marker)

    def note_changed_returns(self):
        """Nor can a build know a retired page that is back with neither its title nor its text."""
        for marker in self.oracle.retired & self.markers().keys():
            words = self.words()[marker]
            for last_built in self.knowledge.versions.get(marker, [])[:1]:
                has_title = last_built & words & self.titles.keys()
                if not has_title and not is_obvious([last_built], words):
                    self.oracle.unrecognisable.add(marker)

    def command(self, *arguments):
        self.log.append(f"  urlhygiene {' '.join(arguments)}")
        try:
            return self.hear(self.run_command(*arguments))
        except AssertionError as error:
            raise FaultError("answer refused", f"{' '.join(arguments)}: {error}") from None

    def hear(self, result):
        lines = result.text.splitlines()
        self.log += (f"    {line}" for line in lines if "/" in line and "Building" not in line)
        self.oracle.backlog.told += result.text
        return result

    def settle(self):
        """Build and answer, until a build passes and needs no answer. Then commit."""
        answered = set()
        for _ in range(MOST_BUILDS):
            result = self.build()
            offered = offers(result.text)
            if result.code:
                if not (asked := [each for each in offered if not re.search(r"#|\.pdf", each.url)]):
                    raise FaultError("build fails with no question", result.text)
                if asked[0].url in answered:
                    raise FaultError("an answer does not settle its question", asked[0].url)
                answered.add(asked[0].url)
                self.answer(asked[0])
                continue
            site = Visitor(self.site.output)
            if not any(self.heed(offer, site) for offer in offered):
                self.last_holders |= site.pages
                self.note_build()
                self.site.commit()
                return site
        raise FaultError("questions do not end", result.text)

    def note_build(self):
        self.knowledge = self.knowledge.after_build(self.markers(), self.words())

    def publish(self):
        self.check(self.settle())

    def check(self, site):
        markers = self.markers()
        if sorted(site.pages.values()) != sorted(markers):
            raise FaultError("pages are not built once each", f"{markers} gave {site.pages}")
        for part, (whole, word) in self.cut_from.items():
            if whole in markers and word in self.text(markers[whole]):
                self.oracle.heirs[part].add(whole)
        self.last_holders |= site.pages
        self.oracle.check(site)

    def note_undeployed(self, pages):
        self.last_holders |= pages
        self.oracle.backlog.shown += pages.items()

    # Answering.

    def heed(self, offer, site):
        """Answer a passing build's offer, if it is about a published URL that has gone wrong."""
        if is_broken := self.oracle.is_broken(offer.url, site):
            self.answer(offer, min(self.oracle.owners[offer.url]))
        return is_broken

    def answer(self, offer, marker=None):
        url, marker = offer.url, marker or self.page_meant(offer.url)
        if name := self.markers().get(marker):
            versions = self.knowledge.versions.get(marker, [])
            is_renamed = self.knowledge.names.get(marker, name) != name
            subject = "renamed page" if is_renamed else "live page"
            words = self.words()[marker]
            # With a new title and a new name, only a text that is all but equal shows a page.
            is_changed = is_renamed and any(e & self.titles.keys() - words for e in versions)
            is_plain = not is_changed or all(len(each ^ words) <= 2 for each in versions)
            is_plain = is_plain and marker not in self.unanswered
            self.ever_moved.add(marker)
            self.count_question(subject, url, is_plain and is_obvious(versions, words))
            self.command("move", url, f"{self.site.content}/{name}", *offer.options)
        else:
            # Where a revert has undone a `move`, its two ends are two pages again.
            is_settled = marker in self.knowledge.retired - self.unanswered
            self.count_question("deleted page", url, is_settled)
            # A URL may have had several pages. A title among the others tells which this is.
            if title := TITLE.search(self.command("retire", url, *offer.options).text):
                marker = self.titles[title[1]]
            self.oracle.backlog.retired.append(marker)
            self.ever_retired.add(marker)
            self.knowledge = self.knowledge.after_retiring(marker)

    def page_meant(self, url):
        """Return the page that a question is about. Of several that had the URL, a lost one."""
        if title := TITLE.search(url):
            return self.titles[title[1]]
        holders = [
            *self.oracle.backlog.holders(url)[::-1],
            *sorted(
                self.oracle.owners.get(url, ()), key=lambda e: (e != self.last_holders.get(url), e)
            ),
        ]
        settled = {*self.markers(), *self.knowledge.retired}
        lost = [marker for marker in holders if marker not in settled]
        return next(iter(lost or holders), self.last_holders.get(url))

    def count_question(self, subject, url, is_needless):
        self.counts["questions", subject] += 1
        if is_needless:
            self.counts["needless questions"] += 1
            self.log.append(f"  the question about {url} is needless")
            self.needless_questions.append(FaultError(f"needless question on a {subject}", url))
