site_name: Birds
site_url: https://site.example/docs/
theme:
  name: null
  custom_dir: theme
plugins:
- urlhygiene: {}
- rss:
    use_git: false
    date_from_meta:
      as_creation: date
      as_update: date
    json_feed_enabled: false
    length: 50
    match_path: (owls|vitamins|guide/install|night|terns).*
    feeds_filenames:
      rss_created: rss.xml
site_description: Birds
