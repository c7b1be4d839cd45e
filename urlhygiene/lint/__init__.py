"""The rules. A new one is a check in `rules/`, a line here, and its examples in the manual."""

import msgspec

from urlhygiene.lint.rule import Level, Rule
from urlhygiene.lint.rules import indexing, links, paths, slashes
from urlhygiene.support.schema import Section

_RULES = [
    Rule("url-structure", "error", "A URL has unsuitable characters.", paths.structure),
    Rule("url-length", "warning", "A URL is long or deep.", paths.length, paths.LengthOptions),
    Rule("url-keywords", "info", "A URL says nothing about its page.", paths.keywords),
    Rule("url-date", "info", "URLs hold dates.", paths.date),
    Rule("url-trailing-slash", "warning", "Slashes are inconsistent.", slashes.trailing_slash),
    Rule("url-repeated", "warning", "A URL repeats its segments.", paths.repeated),
    Rule("url-collision", "error", "Two pages or files share a URL.", acceptable=False),
    Rule("url-lost", "error", "A published URL leads nowhere.", acceptable=False),
    Rule("redirect", "error", "A redirect loops, is dead or hides a page.", acceptable=False),
    Rule("slug-fallback", "warning", "A title gave no usable slug."),
    Rule("front-matter", "warning", "Front matter does not do what it says."),
    Rule("link-broken", "error", "An internal link has no target.", links.broken),
    Rule("link-anchor", "warning", "A fragment names no id.", links.anchor),
    Rule("link-redirected", "info", "A link uses an old URL.", links.redirected),
    Rule(
        "link-parameters",
        "warning",
        "An internal link has needless parameters.",
        links.parameter_use,
        links.ParameterOptions,
    ),
    Rule("link-encoding", "info", "A link is not percent-encoded.", links.encoding),
    Rule("canonical", "error", "A canonical is wrong or missing.", indexing.canonical),
    Rule("sitemap", "error", "The sitemap and the site disagree.", indexing.sitemap_entries),
]
RULES = {rule.id: rule for rule in _RULES}

Rules = msgspec.defstruct(
    "Rules",
    [(rule.id.replace("-", "_"), Level | bool | rule.options, True) for rule in _RULES],
    bases=(Section,),
    rename="kebab",
    namespace={"__doc__": "Each rule's severity, or its severity, thresholds and ignores."},
)
