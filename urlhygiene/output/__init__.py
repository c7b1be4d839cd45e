"""The built site's files: pages, links, canonicals, the sitemap and robots.txt."""
