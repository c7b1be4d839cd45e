"""What a request costs a web server that has our rules."""

from pathlib import Path
from statistics import median

from benchmarks import server_load, sites
from benchmarks.large import history_job
from benchmarks.measuring import RUNS, program, run, show


def requests(size: int) -> list[tuple[list[str], int]]:
    """2,000 paths that match no rule of a `history_job`, and 2,000 old URLs."""
    slugs = [
        (n, sites.words(n, 3).replace(" ", "-")) for n in (k * size // 2000 for k in range(2000))
    ]
    return [
        ([f"/blog/{slug}-x{n}/" for n, slug in slugs], 404),
        ([f"/blog/{slug}-{n}/" for n, slug in slugs], 301),
    ]


def nginx(folder: Path) -> None:
    run(history_job(folder, 100_000, "nginx"))
    batches = requests(100_000)
    miss, hit = server_load.milliseconds(server_load.nginx, program("nginx"), folder, *batches)
    show("nginx with 100,000 redirects, ms of CPU for a miss", miss, 1, f"A hit takes {hit:.2f}")


def servers(folder: Path) -> None:
    folder.chmod(0o755)
    setups = {
        "nginx": (server_load.nginx, "nginx", {1000: 1, 10_000: 4}),
        "Apache": (server_load.apache, "apache2", {1000: 4, 10_000: 50}),
        "Caddy": (server_load.caddy, "caddy", {1000: 1, 10_000: 4}),
    }
    for size in (1000, 10_000):
        where = folder / str(size)
        run(history_job(where, size, "nginx", "apache", "caddy"))
        sites.write(where / "site/live/index.html", "Text.")
        batches = [(["/live/"] * 2000, 200), *requests(size)]
        for name, (command, binary, targets) in setups.items():
            rounds = [
                server_load.milliseconds(command, program(binary), where, *batches)
                for _ in range(RUNS)
            ]
            page, miss, hit = costs = list(map(median, zip(*rounds, strict=True)))
            work = f"{name} with {size:,} redirects, ms of CPU for the dearest request"
            detail = f"A page takes {page:.2f}, a miss {miss:.2f}, a redirect {hit:.2f}"
            show(work, max(costs), targets[size], detail)
