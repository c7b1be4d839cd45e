plugins:
- urlhygiene:
    redirects:
      /beta/: gone
      /v1/*: /guide/*
- search
- blog
- rss:
    date_from_meta:
      as_creation: date
    match_path: blog/posts/.*
    use_git: false
- redirects:
    redirect_maps:
      legacy.md: plans.md
site_name: Site
site_url: https://site.example/docs/
theme:
  font: false
  name: material
