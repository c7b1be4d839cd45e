"""Chromium, which reaches loopback alone."""

from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import Error, sync_playwright

from support.tools import program


class _Browser:
    def __init__(self, launched):
        self._launched = launched

    @contextmanager
    def new_page(self, **options):
        """It stays open but blank, as closing a tab that is loading a page can hang for ever."""
        tab = self._launched.new_page(**options)
        try:
            yield tab
        finally:
            with suppress(Error):  # a redirect may cut in
                tab.goto("about:blank")


@contextmanager
def chromium():
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield _Browser(playwright.chromium.launch(executable_path=program("chromium"), args=flags))


def assert_ends_at(tab, url):
    for _ in range(200):
        if tab.url == url:
            tab.wait_for_load_state()
            return
        tab.wait_for_timeout(50)
    pytest.fail(f"ended at {tab.url}, not at {url}")


def assert_at(tab, path, heading, header=110):
    """The heading is at the top of the window, or below a header of at most that height."""
    is_there = """([path, id, header]) => {
        const top = document.getElementById(id)?.getBoundingClientRect().top;
        return location.pathname === path && top > -10 && top < header;
    }"""
    for _ in range(200):  # not wait_for_function, which a policy forbids
        with suppress(Error):  # the tab is on its way to another page
            if tab.evaluate(is_there, [path, heading, header]):
                return
        tab.wait_for_timeout(50)
    pytest.fail(f"ended at {tab.url}, not at {path}#{heading}")
