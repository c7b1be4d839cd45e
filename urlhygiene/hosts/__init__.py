"""The redirect outputs. A new host is a module with a `HOST`, and a line here."""

from importlib import import_module

from urlhygiene.hosts.host import Host

_MODULES = (
    "apache",
    "caddy",
    "cloudflare",
    "netlify",
    "nginx",
    "refresh",
)
HOSTS: dict[str, Host] = {
    host.name: host for host in (import_module(f"{__name__}.{name}").HOST for name in _MODULES)
}
