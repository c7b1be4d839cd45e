"""Which paths the owner's access rules cover."""

import pytest

from urlhygiene.privacy import guards
from urlhygiene.site.model import Site
from urlhygiene.urls import SiteUrl

COVERING = [
    ("_headers", "/staff/*\n  Basic-Auth: a:b"),
    ("_headers", "\ufeff/staff\r\n  # a note\r\n  X-Robots-Tag: noindex\r\n"),
    ("_headers", "https://site.example/docs/staff*\n  X-Robots-Tag: googlebot: none"),
    ("_redirects", "/staff/* 200! Role=admin"),
    ("_redirects", "/open /new 301\n/staff/* /login 401!"),
    ("_redirects", "/staff/ /404.html 404!"),
    ("robots.txt", "User-agent: *\nDisallow: /sta"),
    ("staff/.htaccess", "AuthType Basic\nRequire valid-user"),
    (".htaccess", "RewriteRule ^staff/ - [F,L]"),
    (".htaccess", "RewriteCond %{REQUEST_URI} ^/staff\nRewriteRule . - [F]"),
    (".htaccess", "RewriteRule ^staff/ \\\r\n  - [F]"),
    (".htaccess", 'RewriteRule "^(top secret|staff)/" "-" "[F]"'),
    ("staff/.htaccess", 'Header set X-Robots-Tag \\\n  "noindex"'),
    (".htaccess", "RedirectMatch 403 ^/staff/.*$"),
    (".htaccess", "Redirect 403 /staff"),
    (".htaccess", '<If "%{REQUEST_URI} =~ m#^/staff/#">\n  Require valid-user\n</If>'),
    (".htaccess", "<If \"%{REQUEST_URI} == '/staff/'\">\n  Require valid-user\n</If>"),
    (".htaccess", '<Files "staff">\n  Require all denied\n</Files>'),
    (".htaccess", '<FilesMatch "^sta">\n  Deny from all\n</FilesMatch>'),
    ("../netlify.toml", '[[headers]]\nfor = "/staff/*"\n[headers.values]\nBasic-Auth = "a:b"'),
    ("../netlify.toml", '[[redirects]]\nfrom = "/staff/*"\nconditions = {Role = ["admin"]}'),
    ("../netlify.toml", '[[redirects]]\nfrom = "/staff/*"\nstatus = 404\nforce = true'),
    ("staff/.htaccess", "<Files *>\nRequire valid-user\n</Files>"),
    ("staff/.htaccess", '<FilesMatch "\\.(html|pdf)$">\nRequire valid-user\n</FilesMatch>'),
    ("staff/.htaccess", "<If \"! -R '10.0.0.0/8'\">\nRequire valid-user\n</If>"),
    ("staff/.htaccess", "<IfModule x>\n<Limit GET POST>\nRequire user a\n</Limit>\n</IfModule>"),
    ("staff/.htaccess", "Order allow,deny\nAllow from 10.0.0.0/8"),
    (".htaccess", '<If "%{THE_REQUEST} =~ m#\\s/+staff/#">\nRequire valid-user\n</If>'),
    (".htaccess", "<If \"%{REQUEST_URI} -strmatch '*/staff/*'\">\nRequire valid-user\n</If>"),
    (".htaccess", "<If \"%{REQUEST_URI} in {'/a', '/staff/'}\">\nRequire valid-user\n</If>"),
    (".htaccess", "Require expr %{REQUEST_URI} !~ m#^/staff/#\nRequire valid-user"),
    (".htaccess", "RewriteCond %{THE_REQUEST} \\s/+staff/\nRewriteRule ^ - [F]"),
    (".htaccess", "SetEnvIf Request_URI ^/staff auth=1\nDeny from all\nAllow from env=!auth"),
    (".htaccess", "SetEnvIf Request_URI ^/staff Staff-Only\nDeny from env=staff-only"),
    (
        ".htaccess",
        "<If \"%{REQUEST_URI} =~ /staff/ && %{REQUEST_URI} != '/staff/a' && %{HTTP_HOST} =~ /./\">"
        "\nRequire all denied\n</If>",
    ),
    (".htaccess", '<If "%{REQUEST_URI} !~ /staff/">\n</If>\n<Else>\nRequire all denied\n</Else>'),
    ("staff/.htaccess", "<If \"-R '10.0.0.0/8'\">\n</If>\n<Else>\nRequire all denied\n</Else>"),
    (".htaccess", 'Require expr "!(%{REQUEST_URI} =~ m#^/staff/#)"'),
    (".htaccess", 'Require expr "not %{REQUEST_URI} =~ m#^/staff/#"'),
    (".htaccess", 'Require expr "!(%{REQUEST_URI} =~ /(x|y)z/ || (%{REQUEST_URI} =~ /staff/))"'),
    (".htaccess", '<If "!(%{REQUEST_URI} !~ /staff/)">\nRequire all denied\n</If>'),
    (".htaccess", "<If \"!(-R '10.0.0.0/8') && %{REQUEST_URI} =~ /staff/\">\nDeny from all\n</If>"),
    ("staff/.htaccess", '<If "not (%{REQUEST_URI} =~ /open/)">\nRequire all denied\n</If>'),
    ("staff/.htaccess", "Require expr \"-R '10.0.0.0/8' && !(%{REQUEST_URI} =~ /bak$/)\""),
    ("staff/.htaccess", "Require expr \"-R '10.0.0.0/8' && %{REQUEST_URI} !~ /bak$/\""),
    (
        ".htaccess",
        '<If "!(%{HTTP_USER_AGENT} =~ /\\(Intra/) && %{REQUEST_URI} =~ m#^/staff/#">'
        "\nRequire all denied\n</If>",
    ),
    (
        ".htaccess",
        "<RequireAll>\nRequire all granted\n"
        'Require not expr "%{REQUEST_URI} =~ m#^/staff/#"\n</RequireAll>',
    ),
    (
        ".htaccess",
        "<RequireAll>\nRequire all granted\n<RequireNone>\n"
        'Require expr "%{REQUEST_URI} =~ m#^/staff/#"\n</RequireNone>\n</RequireAll>',
    ),
    (".htaccess", '<If "tolower(%{REQUEST_URI}) =~ /staff/">\nRequire all denied\n</If>'),
    ("staff/.htaccess", "Require not expr \"! -R '10.0.0.0/8'\""),
    ("staff/.htaccess", "Require expr \"%{HTTP_COOKIE} != ''\""),
    ("staff/.htaccess", "Order mutual-failure\nAllow from 10.0.0.0/8"),
    ("staff/.htaccess", "<Limit HEAD>\nRequire valid-user\n</Limit>"),
    (".htaccess", "RewriteCond %{REMOTE_ADDR} !^10\\.\nRewriteRule ^staff/ - [F]"),
    (".htaccess", "RewriteCond %{REQUEST_METHOD} ^(GET|POST)$\nRewriteRule ^staff/ - [F]"),
    (".htaccess", "RewriteCond %{REQUEST_URI} !^/staff/open\nRewriteRule ^staff/ - [F]"),
    (
        ".htaccess",
        "RewriteCond %{HTTP_USER_AGENT} bot [NC,OR]\nRewriteCond %{REQUEST_URI} ^/staff\n"
        "RewriteRule . - [F]",
    ),
    (".htaccess", '<FilesMatch "(?i)^STAFF$">\nRequire all denied\n</FilesMatch>'),
    *(
        (".htaccess", f"RewriteCond {condition}\nRewriteRule ^staff/ - [F]")
        for condition in (
            r"%{THE_REQUEST} ^[A-Z]{3,9}\ /staff/",
            "%{REQUEST_URI} !=/sta",
            "%{REQUEST_URI} ^/(?<x>[[:alpha:]]+)/",
            "%{REQUEST_URI} !/STAFF",
            "%{REQUEST_URI} ^/docs/staff/",
            "%{REMOTE_ADDR} !^10 [OR]\nRewriteCond %{REQUEST_URI} bak$",
            "%{DOCUMENT_ROOT}%{REQUEST_URI} -d",
            "%{HTTP_HOST}%{REQUEST_URI} ^[^/]+/staff/",
        )
    ),
    (".htaccess", "RewriteCond %{REQUEST_URI} ^/staff/\nRewriteRule !css$ - [F]"),
    (".htaccess", "RewriteRule (^|/)staff/ - [F]"),
    (".htaccess", "RewriteRule ^private/|^staff/ - [F]"),
    ("../_headers", "/staff/*\n  Basic-Auth: a:b"),
    (".htaccess", "RewriteRule ^STAFF - [F,NC]"),
    (".htaccess", "RewriteCond %{REQUEST_URI} ^/STAFF [NC]\nRewriteRule . - [F]"),
    (".htaccess", "RedirectMatch 404 (?i)/STAFF"),
    (".htaccess", "SetEnvIfNoCase Request_URI ^/STAFF no\nDeny from env=no"),
]
NOT_COVERING = [
    ("_headers", "/staff/*\n  Cache-Control: no-store"),
    ("_headers", "/*\n  Basic-Auth: a:b"),
    ("_redirects", "/staff/* /team/:splat 301\n# /staff/* 200! Role=admin"),
    ("_redirects", "/* /404.html 404"),
    ("robots.txt", "User-agent: *\nDisallow: /"),
    ("robots.txt", "User-agent: *\nDisallow: /*/index.html"),
    ("staff/.htaccess", "Require all granted"),
    (".htaccess", "Require valid-user"),
    (".htaccess", '<FilesMatch "\\.(log|ini)$">\n  Require all denied\n</FilesMatch>'),
    (".htaccess", "RewriteCond %{HTTP_USER_AGENT} bot\nRewriteRule . - [F]\nRewriteRule (( - [F]"),
    (".htaccess", "RewriteCond %{HTTP_REFERER} !site\nRewriteRule staff - [F]"),
    (".htaccess", 'RewriteRule "^sta ff/" - [F]'),
    ("staff/.htaccess", "Order allow,deny\nAllow from all\nDeny from 203.0.113.7"),
    ("staff/.htaccess", "<RequireAll>\nRequire all granted\nRequire not ip 1.2\n</RequireAll>"),
    ("staff/.htaccess", "<LimitExcept GET HEAD>\nRequire all denied\n</LimitExcept>"),
    ("other/.htaccess", '<FilesMatch "^sta">\nRequire all denied\n</FilesMatch>'),
    (".htaccess", "SetEnvIf Request_URI ^/staff/ no-gzip\n<Files .env>\nDeny from all\n</Files>"),
    (".htaccess", '<If "%{REQUEST_URI} !~ m#^/staff/#">\nRequire valid-user\n</If>'),
    (".htaccess", '<If "!(%{REQUEST_URI} =~ m#^/staff/#)">\nRequire valid-user\n</If>'),
    ("../netlify.toml", '[[redirects]]\nfrom = "/staff/*"\nstatus = 404'),
    (".htaccess", "SetEnvIf Request_URI ^/staff/ pdf\nHeader set X-Frame-Options DENY env=pdf"),
    ("staff/.htaccess", '<If "%{HTTP_USER_AGENT} =~ /Bot/">\nRequire all denied\n</If>'),
    ("staff/.htaccess", '<If "%{HTTP_USER_AGENT} =~ /not-a-browser/">\nRequire all denied\n</If>'),
    ("staff/.htaccess", "Require expr \"-R '10.0.0.0/8' || %{REQUEST_URI} !~ /bak$/\""),
    ("staff/.htaccess", 'Require expr "%{REQUEST_URI} !~ /bak$/ && %{REQUEST_URI} !~ /ini$/"'),
    ("staff/.htaccess", "Require expr %{REQUEST_URI} =~ /staff/ or %{REQUEST_URI} == '/a'"),
    (".htaccess", '<If "%{REQUEST_URI} =~ /staff/ && %{REQUEST_URI} =~ /bak$/">\nDeny from all'),
    ("staff/.htaccess", '<If "%{HTTP_USER_AGENT} =~ /Bot!/">\nRequire all denied\n</If>'),
    (".htaccess", '<If ")) ((%{REQUEST_URI} =~">\nRequire all denied\n</If>'),
    ("staff/.htaccess", '<Files ~ "~$">\nRequire all denied\n</Files>'),
    (".htaccess", '<FilesMatch "^(README|STAFF)(\\.md)?$">\nRequire all denied\n</FilesMatch>'),
    (".htaccess", "Redirect 403 /sta"),
    (".htaccess", "RewriteRule ^(README|STAFF) - [F]"),
    (".htaccess", "RewriteCond %{REQUEST_URI} ^/STAFF\nRewriteRule . - [F]"),
    (".htaccess", "RedirectMatch 404 /(README|STAFF)"),
    ("samples/robots.txt", "User-agent: *\nDisallow: /staff/"),
    (
        ".htaccess",
        "RewriteCond %{HTTP_USER_AGENT} Bot\nRewriteCond %{REQUEST_URI} !^/$\nRewriteRule ^ - [F]",
    ),
    (".htaccess", "RewriteCond %{REQUEST_URI} ^/staff/\nRewriteRule \\.php$ - [F]"),
    (".htaccess", "RewriteCond %{REQUEST_METHOD} POST\nRewriteRule ^staff/ - [F]"),
    (".htaccess", "RewriteCond %{REQUEST_METHOD} !=GET\nRewriteRule ^staff/ - [F]"),
    ("../netlify.toml", "headers = 1\n[[redirects]"),
]


@pytest.mark.parametrize(("name", "text"), COVERING + NOT_COVERING)
def test_a_rule_covers_its_path_and_no_other(tmp_path, name, text):
    (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / "docs" / name).write_bytes(text.encode())
    url = SiteUrl.parse("https://site.example/docs/")
    site = Site(tmp_path, "docs", tmp_path / "site", url, url)
    found = guards.Guards.read(site, guards.in_sources(site), ())
    assert bool(found.of("/staff/")) == ((name, text) in COVERING)
    assert not found.of("/open/")
