"""The engines on which every host's files are tried. A new one is a module, and a line here."""

from support.netlify_engine import NetlifyEngine
from support.nginx_engine import NginxEngine

ENGINES = [
    NetlifyEngine,
    NginxEngine,
]
