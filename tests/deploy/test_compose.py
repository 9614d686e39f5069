"""The Compose file and the Dockerfile as text. Their commands run in test_running.py."""

import json
import os
import re
import shutil
import subprocess
import tomllib

import pytest

from scripts.servers import POM
from tests.deploy.files import ROOT, compose_services, image_instruction, output_of

SERVICES = compose_services()


def test_compose_accepts_the_file_with_no_variable_set():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            version = subprocess.run([*command, "version"], capture_output=True, text=True).stdout
            if version.startswith("Docker Compose"):  # Version 1 calls itself docker-compose.
                break
    else:
        pytest.skip("not installed: Docker Compose 2 or later")
    command += ["--env-file", os.devnull, "--profile", "demo", "config", "--format", "json"]
    bare = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    services = json.loads(output_of(*command, cwd=ROOT, env=bare))["services"]
    # So the other tests, which read the file without Compose, see what it sees.
    assert {name: service.get("environment") for name, service in services.items()} == {
        name: service.get("environment") for name, service in SERVICES.items()
    }


def test_ports_are_published_on_loopback_only_and_workers_can_be_scaled():
    ports = [port for service in SERVICES.values() for port in service.get("ports", ())]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}
    assert not SERVICES["worker"].keys() & {"ports", "container_name"}
    assert "UNSLANG_INSTANCE_ID" not in SERVICES["worker"]["environment"]


def test_images_are_pinned_and_kafka_is_the_version_that_the_tests_run():
    base = re.search(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text())[1]
    for image in [base, *(service["image"] for service in SERVICES.values() if "image" in service)]:
        assert re.search(r":v?\d+\.\d+\.\d+", image), image
    assert f"<version>{SERVICES['kafka']['image'].split(':')[1]}</version>" in POM.read_text()


def test_each_lasting_service_has_a_health_check():
    lasting = {
        name for name, service in SERVICES.items() if service["restart"] != "no" and "profiles" not in service
    }
    assert lasting == {name for name, service in SERVICES.items() if "healthcheck" in service}


def test_every_credential_is_read_from_the_generated_files():
    variables = {
        name: value for service in SERVICES.values() for name, value in service.get("environment", {}).items()
    }
    secrets = {name: value for name, value in variables.items() if re.search("PASSWORD|TOKEN", name)}
    assert "GF_SECURITY_ADMIN_PASSWORD__FILE" in secrets
    script = (ROOT / "deploy/compose/credentials.py").read_text()
    for name, value in secrets.items():
        assert name.endswith("_FILE")
        assert f'"{value.removeprefix("/etc/unslang/credentials/")}"' in script


def test_the_image_is_not_root_and_its_context_has_all_that_it_is_built_from():
    assert int(image_instruction("USER").split(":")[0]) > 0
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    needed = {"pyproject.toml", project["project"]["readme"], *(path.split("/")[0] for path in packages)}
    needed |= set(re.findall(r"/src/([\w.]+)", (ROOT / "Dockerfile").read_text()))
    assert needed <= set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert [name for name in needed if not (ROOT / name).exists()] == []
