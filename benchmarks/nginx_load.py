"""The CPU time that nginx spends on a request, on loopback."""

import os
import socket
import subprocess
import time
from collections.abc import Sequence
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.sites import write


def milliseconds(program: str, folder: Path, *batches: tuple[Sequence[str], int]) -> list[float]:
    """For each batch of paths and their expected status, with the includes in `folder/nginx`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    write(
        folder / "nginx.conf",
        f"""daemon off; master_process off; pid {folder}/pid; events {{}}
        http {{
            access_log off; log_not_found off;
            {" ".join(f"{kind}_temp_path {folder}/temporary;" for kind in kinds)}
            include {folder}/nginx/maps.conf;
            server {{
                listen 127.0.0.1:{port};
                root {folder}/site;
                include {folder}/nginx/server.conf;
            }}
        }}""",
    )
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as server:
        try:
            _wait_for(port)
            return [_cost(server.pid, port, paths, status) for paths, status in batches]
        finally:
            server.terminate()


def _wait_for(port: int) -> None:
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise SystemExit("nginx did not start")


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
    return (used() - before) * 1000 / len(paths)
