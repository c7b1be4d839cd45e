"""The CPU time that a web server spends on a request, on loopback.

Each function that gives a command expects the site in `folder/site`, and our files beside it.
"""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.sites import write

Command = Callable[[str, Path, int], list[str | Path]]
_NOBODY = 65534


def nginx(program: str, folder: Path, port: int) -> list[str | Path]:
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    write(
        folder / "nginx.conf",
        f"""daemon off; master_process off; pid {folder}/pid; events {{}}
        http {{
            access_log off; log_not_found off;
            {" ".join(f"{kind}_temp_path {folder}/temporary;" for kind in kinds)}
            include {folder}/nginx-redirects/maps.conf;
            server {{
                listen 127.0.0.1:{port};
                root {folder}/site;
                include {folder}/nginx-redirects/server.conf;
            }}
        }}""",
    )
    return [program, "-e", "stderr", "-c", folder / "nginx.conf"]


def apache(program: str, folder: Path, port: int) -> list[str | Path]:
    """Apache gives up root's rights, so all must be allowed to reach the folder."""
    modules = ("mpm_prefork", "authz_core", "dir", "alias", "setenvif")
    lines = [
        *(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so" for name in modules),
        *([f"User #{_NOBODY}", f"Group #{_NOBODY}"] if os.geteuid() == 0 else []),
        *(f"ServerRoot {folder}", "PidFile pid", "ErrorLog log", "MaxKeepAliveRequests 0"),
        *("ServerName 127.0.0.1", f"Listen 127.0.0.1:{port}", f"DocumentRoot {folder}/site"),
        *(f"<Directory {folder}/site>", "AllowOverride FileInfo", "</Directory>"),
    ]
    write(folder / "httpd.conf", "\n".join(lines))
    return [program, "-X", "-f", folder / "httpd.conf"]


def caddy(program: str, folder: Path, port: int) -> list[str | Path]:
    write(
        folder / "Caddyfile",
        f"""{{
            admin off
            auto_https off
            log {{
                level ERROR
            }}
        }}
        http://127.0.0.1:{port} {{
            import {folder}/caddy-redirects/redirects.caddy
            bind 127.0.0.1
            root * {folder}/site
            file_server
        }}""",
    )
    return [program, "run", "--adapter", "caddyfile", "--config", folder / "Caddyfile"]


def milliseconds(
    command: Command, program: str, folder: Path, *batches: tuple[Sequence[str], int]
) -> list[float]:
    """For each batch of paths and their expected status."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command(program, folder, port), stderr=log, env={"HOME": folder}
        ) as server,
    ):
        try:
            if not _starts(port):
                raise SystemExit(f"{program} did not start:\n{(folder / 'log').read_text()}")
            return [_cost(server.pid, port, paths, status) for paths, status in batches]
        finally:
            server.kill()


def _starts(port: int) -> bool:
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return True
        time.sleep(0.1)
    return False


def _cost(pid: int, port: int, paths: Sequence[str], status: int) -> float:
    def used() -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    connection, before = HTTPConnection("127.0.0.1", port, timeout=10), used()
    for path in paths:
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
        if response.status != status:
            raise SystemExit(f"{path} answered {response.status}, not {status}")
    connection.close()  # Apache's one process serves one connection at a time
    return (used() - before) * 1000 / len(paths)
