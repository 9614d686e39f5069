"""Runs containers' commands and environments as processes. Only hosts, ports and paths are replaced."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import yaml

from scripts.servers import HOST, JVM, Server, free_port, install_kafka
from tests.deploy.files import ROOT, compose_services, image_environment, image_instruction

PATIENCE = 90
PORTS = ("19092", "9092", "9093", "6379", "9108", "8080", "9090")
HOSTS = r"(?:0\.0\.0\.0|\b(?:kafka|redis|unslang-redis)(?=:\d))"


class Process(Server):
    def __init__(self, folder, command, environment):
        super().__init__(folder)
        # As in a container, nothing is inherited but the means to find programs.
        path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
        self._prefix = [
            "env",
            "-i",
            f"PATH={path}",
            *(f"{name}={value}" for name, value in environment.items()),
        ]
        self._words = command

    @property
    def output(self):
        return self.log.read_text()

    def run(self, command):
        """Like `docker exec`."""
        return subprocess.run([*self._prefix, *command], capture_output=True, text=True, timeout=PATIENCE)

    def wait_for(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.process.poll() is None, f"it exited before {what}:\n{self.output[-3000:]}"
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.output[-3000:]}"
            time.sleep(0.25)
        return result

    def stop(self, grace):
        self.process.terminate()
        return self.process.wait(grace)

    def _command(self):
        return [*self._prefix, *self._words]

    def _answers(self):
        return True


class Machine:
    """Gives each well-known port a free one on loopback."""

    def __init__(self, folder):
        self.folder = folder
        self.ports = {port: str(free_port()) for port in PORTS}
        self.running = {}

    def address(self, port):
        return f"{HOST}:{self.ports[str(port)]}"

    def translate(self, text, mounts):
        places = self.ports | {target: str(source) for target, source in mounts.items()}
        paths = [rf"(?<!\w){re.escape(target)}" for target in mounts]
        pattern = "|".join([HOSTS, *paths, *(rf"\b{port}\b" for port in PORTS)])
        return re.sub(pattern, lambda found: places.get(found[0], HOST), text)

    def launch(self, name, command, environment, mounts):
        if "redis-server" in command:
            command = [*command, "--bind", HOST]
        command = [self.translate(word, mounts) for word in command]
        environment = {key: self.translate(value, mounts) for key, value in environment.items()}
        self.running[name] = Process(self.folder / name, command, environment).start()
        return self.running[name]

    def close(self):
        for process in self.running.values():
            process.kill()


class Compose(Machine):
    def __init__(self, folder):
        super().__init__(folder)
        self.services = compose_services()
        self._settled = set()

    def up(self, *names):
        """Starts services after those that they depend on, and waits until each is healthy or complete."""
        for name in names:
            if name not in self.running:
                self.up(*self.services[name].get("depends_on", ()))
                self.start(name)
        for name in set(names) - self._settled:
            service, process = self.services[name], self.running[name]
            if service["restart"] == "no":
                assert process.process.wait(PATIENCE) == 0, process.output
            elif "healthcheck" in service:
                process.wait_for(lambda name=name: self.is_healthy(name), f"{name} is healthy")
            self._settled.add(name)

    def start(self, name):
        service = self.services[name]
        command, environment = service.get("command", []), service.get("environment", {})
        if "build" in service:
            command = service.get("entrypoint", json.loads(image_instruction("ENTRYPOINT"))) + command
            environment = image_environment() | {"PYTHONUNBUFFERED": "1"} | environment
        elif name == "prometheus":
            command = ["prometheus", *command]
        elif name == "kafka":
            command = self._kafka_entry_point()
        self._settled.discard(name)
        return self.launch(name, command, environment, self.mounts(name))

    def is_healthy(self, name):
        kind, *command = self.services[name]["healthcheck"]["test"]
        command = [self.translate(word, self.mounts(name)) for word in command]
        return self.running[name].run(command if kind == "CMD" else ["sh", "-c", *command]).returncode == 0

    def mounts(self, name):
        mounts = {}
        for volume in self.services[name].get("volumes", ()):
            source, target = volume.split(":")[:2]
            mounts[target] = ROOT / source if source.startswith(".") else self.volume(source)
        if name == "prometheus":
            mounts["/etc/prometheus"] = self._prometheus_config(mounts["/etc/prometheus"])
        return mounts

    def volume(self, name):
        folder = self.folder / "volumes" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _kafka_entry_point(self):
        """What the image runs: Kafka's own wrapper turns the variables into a configuration, and formats."""
        cache, defaults, final = install_kafka(), self.volume("defaults"), self.volume("final")
        for name in ("server.properties", "log4j2.yaml", "tools-log4j2.yaml"):
            (defaults / name).touch()
        java = [
            "java",
            *JVM,
            "-Xlog:disable",
            f"-XX:SharedArchiveFile={cache}/classes.jsa",
            "-cp",
            f"{cache}/libs/*",
        ]
        java += ["-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
        setup = [*java, "kafka.docker.KafkaDockerWrapper", "setup", f"--default-configs-dir={defaults}"]
        setup += [f"--mounted-configs-dir={self.volume('mounted')}", f"--final-configs-dir={final}"]
        # In a file, so that these paths and flags are not translated.
        script = self.folder / "launch-kafka"
        script.write_text(
            f"{shlex.join(setup)} && exec {shlex.join([*java, 'kafka.Kafka', f'{final}/server.properties'])}"
        )
        return ["sh", "../launch-kafka"]

    def _prometheus_config(self, original):
        """A copy that scrapes faster, and finds the worker without Compose's DNS."""
        copy = self.folder / "prometheus-config"
        if not copy.exists():
            shutil.copytree(original, copy)
            config = yaml.safe_load((copy / "prometheus.yml").read_text())
            config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
            (job,) = config["scrape_configs"]
            (discovery,) = job.pop("dns_sd_configs")
            assert discovery["names"] == ["worker"]
            job["static_configs"] = [{"targets": [self.address(discovery["port"])]}]
            (copy / "prometheus.yml").write_text(yaml.safe_dump(config))
        return copy
