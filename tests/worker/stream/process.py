"""A real worker as a process: its command, its log, its metrics and its signals."""

import atexit
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from scripts.servers import die_with_parent
from tests.worker.stream.waiting import PATIENCE, wait_for

_BYTECODE = tempfile.mkdtemp(prefix="unslang-bytecode-")
atexit.register(shutil.rmtree, _BYTECODE, ignore_errors=True)


def command(name, settings):
    """The arguments and the environment of a command that sees none of the caller's own settings."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("UNSLANG_")}
    environment |= {f"UNSLANG_{key.upper()}": str(value) for key, value in settings.items()}
    # Hundreds of workers start here, so their modules are compiled once whatever the shell's setting is.
    environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": _BYTECODE}
    return {"args": [sys.executable, "-m", "unslang_worker", *name.split()], "env": environment}


def fetch(port, path):
    """The status and the text of a reply; status 0 if nothing listens."""
    try:
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}", timeout=30) as reply:
            return reply.status, reply.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()
    except (URLError, ConnectionError):
        return 0, ""


def samples(port, name):
    families = text_string_to_metric_families(fetch(port, "/metrics")[1])
    return [sample for family in families for sample in family.samples if sample.name == name]


class Worker:
    """`unslang run` as a process."""

    def __init__(self, log, settings):
        self._log = log
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                **command("run", settings), stdout=output, stderr=output, preexec_fn=die_with_parent
            )

    @property
    def output(self):
        return self._log.read_text()

    def logged(self, words):
        lines = [json.loads(line) for line in self.output.split("\n")[:-1] if line.startswith("{")]
        return [line for line in lines if words in line["message"]]

    def wait_for(self, condition, what):
        """Fails at once if the worker dies first."""

        def check():
            status = self.process.poll()
            assert status is None, f"the worker exited with {status} before {what}:\n{self.output}"
            return condition()

        return wait_for(check, what)

    @property
    def port(self):
        return self.wait_for(lambda: self.logged("started"), "its start")[0]["port"]

    def get(self, path):
        return fetch(self.port, path)

    def metric(self, name, **labels):
        found = samples(self.port, f"unslang_{name}")
        return sum(sample.value for sample in found if labels.items() <= sample.labels.items())

    def wait_for_metric(self, name, value, **labels):
        self.wait_for(lambda: self.metric(name, **labels) == value, f"{name} {labels} to be {value}")

    def ready(self):
        self.wait_for(lambda: self.get("/readyz")[0] == 200, "readiness")
        return self

    def working(self):
        """Returns once it has delivered another batch."""
        before = self.metric("posts_total")
        self.wait_for(lambda: self.metric("posts_total") > before, "a batch")
        return self

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.signal(signal.SIGTERM)
        assert self.process.wait(10) == 0, self.output

    def exit_status(self):
        return self.process.wait(PATIENCE)
