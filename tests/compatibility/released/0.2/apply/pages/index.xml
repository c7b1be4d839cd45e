<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel><title>Birds</title><link>https://site.example/</link>
<item><title>Kites and Hawks</title><link>https://site.example/kites-hawks/</link><guid>https://site.example/kites-hawks/</guid></item>
<item><title>Terns</title><link>https://site.example/terns/</link><guid>https://site.example/terns/</guid></item>
</channel></rss>
