site_name: Tidewatch
site_description: Tide tables on the command line.
site_url: https://docs.tidewatch.example/

plugins:
  - search
  - urlhygiene

nav:
  - index.md
  - Guide:
      - guide/install.md
      - guide/first-forecast.md
      - guide/alerts.md
  - Reference:
      - reference/config.md
