"""Settings as people write them, and settings that are wrong."""

import pytest
import yaml

from urlhygiene.errors import UserError
from urlhygiene.settings.schema import parse_settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sitemaps: true", "there is no setting sitemaps. Did you mean sitemap?"),
        ("nginx: {x: 1}", "there is no setting nginx.x. The keys are dir and normalize."),
        ("rules: {link-brokn: off}", "Did you mean link-broken?"),
        ("rules: {url-length: {warn: 1}}", "rules.url-length.warn. Did you mean warn_at?"),
        ("rules: {url-date: warn}", "rules.url-date cannot be 'warn'"),
        ("hosts: [ngnix]", "cloudflare, html, netlify, nginx. Did you mean nginx?"),
        ("hosts: nginx", "hosts cannot be 'nginx'. It takes: a list."),
        ("slugs: {max_length: 0}", "a whole number above 0"),
        ("slugs: {keep: [on]}", "Put it in quotes"),
        ("slugs: {replace: {a: 1}}", "slugs.replace['a'] cannot be '1'"),
        ("slugs: {replace: {a: b, gone: 410}}", "slugs.replace['gone'] cannot be '410'"),
        ("redirects: {/a/: 410, /b/: 404}", "redirects['/b/'] cannot be '404'"),
        ("redirects:\n  /faq/: #questions", "redirects['/faq/'] has no value"),
        ("redirects: {/a/: [b]}", "redirects['/a/'] cannot be"),
        ('robots: {disallow: ["/a\\nAllow: /"]}', "a path that starts with a slash, on one line"),
        ("[slugs]", "must be a mapping"),
    ],
)
def test_a_wrong_setting_is_explained(text, message):
    with pytest.raises(UserError) as error:
        parse_settings(yaml.safe_load(text))
    assert message in str(error.value)


def test_settings_as_people_write_them():
    nested = parse_settings({"slugs": {"headings": True}, "rules": {"url-date": False}})
    assert (
        parse_settings(yaml.safe_load("slugs.headings: yes\nrules: {url-date: off}\nnginx:"))
        == nested
    )
