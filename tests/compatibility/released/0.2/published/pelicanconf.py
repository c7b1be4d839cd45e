import os

PATH = 'content'
SITENAME = 'Birds'
SITEURL = 'https://site.example'
TIMEZONE = 'UTC'
THEME = 'simple'
PLUGINS = ['pelican_urlhygiene']
URLHYGIENE = {'published': os.environ.get('LIVE_SITE', False)}
ARTICLE_URL = '{slug}/'
ARTICLE_SAVE_AS = '{slug}/index.html'
ARTICLE_LANG_URL = '{lang}/{slug}/'
ARTICLE_LANG_SAVE_AS = '{lang}/{slug}/index.html'
PAGE_URL = '{slug}/'
PAGE_SAVE_AS = '{slug}/index.html'
STATIC_PATHS = ['files', 'audio']
MARKDOWN = {'extension_configs': {'markdown.extensions.toc': {}, 'markdown.extensions.meta': {}}}
TAG_FEED_ATOM = 'feeds/tag-{slug}.xml'
FEED_ALL_RSS = 'feeds/all.rss.xml'
AUTHOR_FEED_ATOM = None
AUTHOR_FEED_RSS = None
TRANSLATION_FEED_ATOM = None
FEED_ALL_ATOM = 'atom.xml'
