# The manual. `make docs` builds it into site/, and records its URLs in urls.lock.
site_name: urlhygiene
site_description: Short URLs, automatic 301s and a URL linter for static sites.

theme:
  name: material
  font: false
  icon:
    logo: material/link-variant
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
      toggle: {icon: material/weather-night, name: Dark colours}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
      toggle: {icon: material/weather-sunny, name: Light colours}

plugins:
  - search
  - urlhygiene:
      hosts: [html]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - sane_lists
  - toc:
      permalink: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Guides:
      - guides/adopt-site.md
      - guides/rename-page.md
      - guides/build-stopped.md
      - guides/404-report.md
      - guides/change-generator.md
  - Setting up:
      - Adopting: adopting.md
      - any-site.md
  - How it works:
      - slugs.md
      - history.md
      - Deep links: deep-links.md
      - Private pages: private.md
  - Deploy:
      - ci.md
      - hosts.md
      - servers.md
      - not-found.md
  - Reference:
      - settings.md
      - commands.md
      - rules.md
      - suggestions.md
      - matching.md
      - formats.md
  - The project:
      - accuracy.md
      - performance.md
      - architecture.md
