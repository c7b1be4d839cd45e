site_name: Birds
site_url: https://site.example/
theme:
  name: null
  custom_dir: theme
plugins:
- urlhygiene
