"""The rules. A new one is a check in `rules/`, a line here, and its examples in the manual."""

import msgspec

from urlhygiene.lint.rule import Level, Rule
from urlhygiene.lint.rules import indexing, keywords, links, paths, shifts
from urlhygiene.support.schema import Group

_RULES = [
    Rule(
        "url-structure",
        "error",
        "A URL has unsuitable characters.",
        "Such URLs are mistyped, and hosts differ on case and escapes.",
        paths.structure,
        is_style=True,
    ),
    Rule(
        "url-length",
        "warning",
        "A URL is long or deep.",
        "Long URLs are cut off in search results and messages.",
        paths.length,
        paths.LengthOptions,
        is_style=True,
    ),
    Rule(
        "url-keywords",
        "info",
        "A URL says nothing about its page.",
        "Readers and search engines judge a page by the words of its URL.",
        keywords.keywords,
        is_style=True,
    ),
    Rule(
        "url-date",
        "info",
        "URLs hold dates.",
        "A date makes a page look old after it has been updated.",
        paths.date,
        is_style=True,
    ),
    Rule(
        "url-trailing-slash",
        "warning",
        "Slashes are inconsistent.",
        "Each wrong slash costs a redirect, or makes a second URL.",
        paths.trailing_slash,
        is_style=True,
    ),
    Rule(
        "url-repeated",
        "warning",
        "A URL repeats its segments.",
        "That is the mark of a relative link that should start with a slash.",
        paths.repeated,
        is_style=True,
    ),
    Rule(
        "url-collision",
        "error",
        "Two pages or files share a URL.",
        "Only one of them can be served.",
        acceptable=False,
    ),
    Rule(
        "url-lost",
        "error",
        "A published URL leads nowhere.",
        "Links and bookmarks to it break until it is moved or retired.",
        acceptable=False,
    ),
    Rule(
        "anchor-lost",
        "info",
        "A published section is gone.",
        "Links to it land at the top of its page.",
    ),
    Rule(
        "anchor-shifted",
        "info",
        "A published id shows another section.",
        "Links to it lead to the wrong text, and no redirect can mend that.",
        shifts.shifted,
    ),
    Rule(
        "site-moved",
        "error",
        "The site's address has changed.",
        "Every link to the old address breaks, unless that redirects.",
        acceptable=False,
    ),
    Rule(
        "redirect",
        "error",
        "A redirect loops, is dead or hides a page.",
        "Its visitors never reach the page that they asked for.",
        acceptable=False,
    ),
    Rule(
        "redirect-unserved",
        "info",
        "The site's host cannot serve a redirect.",
        "That old URL is a 404 there.",
    ),
    Rule(
        "slug-fallback",
        "warning",
        "A title gave no usable slug.",
        "The page stays at the generator's own URL.",
    ),
    Rule(
        "front-matter",
        "warning",
        "Front matter does not do what it says.",
        "The generator drops it with no word.",
    ),
    Rule(
        "link-broken",
        "error",
        "An internal link has no target.",
        "Visitors who follow it get a 404.",
        links.broken,
    ),
    Rule(
        "link-anchor",
        "warning",
        "A fragment names no id.",
        "Visitors land at the top of the page.",
        links.anchor,
    ),
    Rule(
        "link-redirected",
        "info",
        "A link uses an old URL.",
        "It works only for as long as the redirect does.",
        links.redirected,
    ),
    Rule(
        "link-parameters",
        "warning",
        "An internal link has needless parameters.",
        "Crawlers take each query for another page.",
        links.parameter_use,
        links.ParameterOptions,
    ),
    Rule(
        "link-encoding",
        "info",
        "A link is not percent-encoded.",
        "Some clients cut such a link short.",
        links.encoding,
    ),
    Rule(
        "canonical",
        "error",
        "A canonical is wrong or missing.",
        "Search engines may index the wrong copy of the page, or none.",
        indexing.canonical,
    ),
    Rule(
        "sitemap",
        "error",
        "The sitemap and the site disagree.",
        "Crawlers are sent to dead URLs, or miss live ones.",
        indexing.sitemap_entries,
    ),
]
RULES = {rule.id: rule for rule in _RULES}

Rules = msgspec.defstruct(
    "Rules",
    [(rule.id.replace("-", "_"), Level | bool | rule.options, True) for rule in _RULES],
    bases=(Group,),
    rename="kebab",
    namespace={"__doc__": "Each rule's severity, or its severity, thresholds and ignores."},
)
