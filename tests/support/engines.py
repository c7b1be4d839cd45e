"""The engines on which every host's files are tried. A new one is a module, and a line here."""

from support.apache import ApacheEngine
from support.caddy import CaddyEngine
from support.cloudflare_engine import PagesEngine, WorkersEngine
from support.netlify_engine import NetlifyEngine
from support.nginx_engine import NginxEngine

ENGINES = [
    ApacheEngine,
    CaddyEngine,
    NetlifyEngine,
    PagesEngine,
    WorkersEngine,
    NginxEngine,
]
