AUTHOR = "The Allotment Society"
SITENAME = "Notes from the Allotment"
SITEURL = ""
PATH = "content"
THEME = "notmyidea"
TIMEZONE = "Europe/London"

PLUGINS = ["pelican_urlhygiene"]

ARTICLE_URL = PAGE_URL = "{slug}/"
ARTICLE_SAVE_AS = PAGE_SAVE_AS = "{slug}/index.html"

# Feeds need the site's URL, so publishconf.py turns them on.
FEED_ALL_ATOM = CATEGORY_FEED_ATOM = TRANSLATION_FEED_ATOM = None
AUTHOR_FEED_ATOM = AUTHOR_FEED_RSS = None
