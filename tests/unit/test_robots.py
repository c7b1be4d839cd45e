import subprocess
import sys

import pytest

from urlhygiene.output.robots import RobotsRules


@pytest.mark.parametrize(
    ("rule", "path", "blocked"),
    [
        ("/мир/", "/мир/a/", True),
        ("/мир/", "/%D0%BC%D0%B8%D1%80/", True),
        ("/%d0%bc%d0%b8%d1%80/", "/мир/", True),
        ("/мир/", "/миф/", False),
        ("/*é$", "/café", True),
        ("/a b", "/a%20b/", True),
        ("/100%25", "/100%25/", True),
        ("/a%23b", "/a%23b/", True),
        ("/%7Eme", "/~me/", True),
        ("/caf%E9", "/caf%E9/", True),
        ("/caf\udce9", "/other/", False),
        ("/*?p=", "/a?p=1", True),
        ("/a;b", "/a;b/", True),
        ("/b", "//a/b", False),
        ("", "/a", False),
    ],
)
def test_a_rule_matches_any_spelling_of_a_path(rule, path, blocked):
    assert RobotsRules(f"User-agent: *\nDisallow: {rule}").blocks(path) == blocked


def test_rules_for_a_named_crawler_do_not_count():
    assert not RobotsRules("User-agent: Googlebot\nDisallow: /").blocks("/a")


def test_a_rule_with_many_stars_does_not_hang():
    code = (
        "from urlhygiene.output.robots import RobotsRules\n"
        "rules = RobotsRules('User-agent: *\\nDisallow: /' + '*a' * 200 + '*b$')\n"
        "assert not rules.blocks('/' + 'a' * 2000) and rules.blocks('/' + 'a' * 2000 + 'b')"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=20)


def test_a_site_with_no_robots_txt_does_not_import_protego():
    code = (
        "import sys; from urlhygiene.output.robots import RobotsRules\n"
        "assert not RobotsRules('').blocks('/') and 'protego' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
