"""Reads files from the branch that `mkdocs gh-deploy` and mike push the site to."""

import posixpath
from collections.abc import Sequence
from functools import cached_property

from urlhygiene import urls
from urlhygiene.past.deploys.store import Answer, NoAnswerError
from urlhygiene.site.model import PagesBranch
from urlhygiene.support.git import Repository
from urlhygiene.support.git_process import GitError, ObjectReader, run


class BranchStore:
    """No ref is made or moved, so the push that follows goes as it would without us."""

    def __init__(self, repository: Repository, branch: PagesBranch) -> None:
        self._repository, self._branch = repository, branch
        self.may_be_behind = False
        """Whether the remote did not answer, as when ssh needs a passphrase."""

    @property
    def is_readable(self) -> bool:
        try:
            return self._tips is not None
        except GitError:
            return False

    def name(self, path: str) -> str:
        return f"{self._branch.name}:{self._path(path)}"

    def read(self, path: str) -> Sequence[bytes]:
        try:
            found = (self._objects.read(f"{tip}:{self._path(path)}") for tip in self._tips)
            return list(dict.fromkeys(data for data in found if data is not None))
        except GitError as error:
            raise NoAnswerError(Answer.UNREADABLE, f"{self.name(path)}: {error}") from None

    def page(self, path: str) -> bytes:
        files = f"/{urls.escape(urls.to_file(path))}", f"{path}.html"
        return next((data for file in files for data in self.read(file)), b"")

    def _path(self, path: str) -> str:
        return posixpath.normpath(f"{self._branch.folder}/{urls.decode(path)}").lstrip("/")

    @cached_property
    def _objects(self) -> ObjectReader:
        return ObjectReader(self._repository.root, is_online=True)

    @cached_property
    def _tips(self) -> list[str]:
        """The remote's, which a checkout may lack, and ours, which may not be pushed yet."""
        remote, name = self._branch.remote, self._branch.name
        own = self._repository.commit_named(f"refs/heads/{name}")
        theirs = self._repository.commit_named(f"refs/remotes/{remote}/{name}")
        try:
            theirs = self._fetch(known=(own, theirs))
        except GitError:
            self.may_be_behind = self._has_remote()
            if self.may_be_behind and not (own or theirs):
                raise
        return list(filter(None, (own, theirs)))

    def _has_remote(self) -> bool:
        return self._branch.remote.encode() in run(self._repository.root, "remote").split()

    def _fetch(self, known: Sequence[str | None]) -> str | None:
        root = self._repository.root
        remote = self._branch.remote
        ref = f"refs/heads/{self._branch.name}"
        tip = run(root, "ls-remote", "--", remote, ref, is_online=True).decode().partition("\t")[0]
        if tip and tip not in known:
            depth = ["--depth=1"] if self._repository.is_shallow else []
            options = ("--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--refmap=", *depth)
            run(root, "fetch", *options, "--", remote, ref, is_online=True)
        return tip or None
