"""Netlify's own build runner, loaded once for many deploys."""

import json
import os
import select
import subprocess
from contextlib import contextmanager

from support.sites import TIMEOUT, checked, environment
from support.tools import NODE_FOLDER, node


@contextmanager
def netlify_runner(log):
    """Gives a function that builds the site in a folder, and takes `code` and `env` like `run`."""
    reading, writing = os.pipe()
    with log.open("w") as output, log.open(errors="replace") as printed:
        process = subprocess.Popen(
            [node(), NODE_FOLDER / "build.js", str(writing)],
            env=environment(),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=[writing],
            text=True,
        )
        os.close(writing)

        def build(folder, context, *, code, env):
            request = {"folder": str(folder), "context": context, "env": env}
            print(json.dumps(request), file=process.stdin, flush=True)
            status = select.select([reading], [], [], TIMEOUT)[0] and os.read(reading, 2)
            assert status, f"the runner gave no answer:\n{printed.read()}"
            return checked(["netlify", "build", context], code, int(status), printed.read(), "")

        try:
            yield build
        finally:
            process.terminate()
            process.communicate()
            os.close(reading)
