name: netlify-plugin-urlhygiene
inputs:
  - name: publish_history
    description: Publish the history at /urlhygiene.json, and read it back.
    default: true
  - name: site_url
    description: Where production is served. The default is the site's main address on Netlify.
