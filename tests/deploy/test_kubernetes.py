import argparse
import os
import re
import secrets
import uuid
from contextlib import closing

import httpx
import kubernetes_validate
import pytest
import yaml

from scripts.servers import create_topics
from tests.deploy.containers import Machine
from tests.deploy.files import DEPLOY, image_environment, load, need, output_of
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.settings import load as load_settings
from unslang_worker.stream.settings import StreamSettings

FOLDER = DEPLOY / "kubernetes"
KUSTOMIZATION = load(FOLDER / "kustomization.yaml")
SETTINGS = dict(pair.split("=", 1) for pair in KUSTOMIZATION["configMapGenerator"][0]["literals"])
RESOURCES = [
    made for name in KUSTOMIZATION["resources"] for made in yaml.safe_load_all((FOLDER / name).read_text())
]
PODS = {
    made["metadata"]["name"]: made["spec"]["template"] for made in RESOURCES if "template" in made["spec"]
}


def container(name):
    (only,) = PODS[name]["spec"]["containers"]
    return only


@pytest.mark.parametrize("version", ["1.30", "1.35"])
def test_the_manifests_fit_the_strict_schemas(version):
    for resource in RESOURCES:
        assert kubernetes_validate.validate(resource, version, strict=True) == version


def test_kustomize_gives_the_pods_their_image_and_settings():
    need("kubectl")
    built = list(yaml.safe_load_all(output_of("kubectl", "kustomize", FOLDER)))
    (settings,) = [made["metadata"]["name"] for made in built if made["kind"] == "ConfigMap"]
    pods = [made["spec"]["template"]["spec"] for made in built if made["kind"] == "StatefulSet"]
    ours = [one for pod in pods for one in pod["containers"] if one["name"] != "redis"]
    image = "{newName}:{newTag}".format(**KUSTOMIZATION["images"][0])
    assert [(one["image"], one["envFrom"][0]["configMapRef"]["name"]) for one in ours] == [
        (image, settings)
    ] * 2


def test_the_settings_that_are_offered_in_comments_work_together(monkeypatch):
    offered = dict(re.findall(r"# - (UNSLANG_\w+)=(.*)", (FOLDER / "kustomization.yaml").read_text()))
    monkeypatch.setattr("os.environ", SETTINGS | offered)
    groups = [load_settings(group, argparse.Namespace()) for group in (StreamSettings, TextSettings)]
    changed = {
        name for group in groups for name, value in vars(group).items() if value != getattr(type(group), name)
    }
    assert changed == {name.removeprefix("UNSLANG_").lower() for name in offered} | {
        "kafka_bootstrap_servers"
    }


def test_each_selector_finds_the_pods_of_its_own_name():
    monitor = load(FOLDER / "addons/pod-monitor.yaml")
    for resource in [*RESOURCES, monitor]:
        selector, name = resource["spec"]["selector"], resource["metadata"]["name"]
        wanted = selector.get("matchLabels", selector).items()
        assert [pod for pod in PODS if wanted <= PODS[pod]["metadata"]["labels"].items()] == [name]
        ports = [port["targetPort"] for port in resource["spec"].get("ports", ())]
        ports += [endpoint["port"] for endpoint in resource["spec"].get("podMetricsEndpoints", ())]
        assert set(ports) <= {port["name"] for port in container(name)["ports"]}


def test_the_autoscaler_watches_the_lag_of_these_workers():
    scaler = load(FOLDER / "addons/keda.yaml")["spec"]
    names = [
        {"apiVersion": r["apiVersion"], "kind": r["kind"], "name": r["metadata"]["name"]} for r in RESOURCES
    ]
    assert "replicas" not in RESOURCES[names.index(scaler["scaleTargetRef"])]["spec"]
    lag, defaults = scaler["triggers"][0]["metadata"], StreamSettings()
    assert (lag["consumerGroup"], lag["topic"]) == (defaults.group_id, *defaults.named_inputs)
    assert lag["bootstrapServersFromEnv"] in SETTINGS


@pytest.mark.servers
def test_the_containers_pass_their_probes_and_stop_within_their_grace(tmp_path):
    if not (brokers := os.environ.get("UNSLANG_KAFKA_BOOTSTRAP_SERVERS")):
        pytest.skip("needs a broker: run under scripts/stack")
    group = f"pods-{uuid.uuid4().hex}"
    topics = {f"UNSLANG_{kind}_TOPIC": f"{group}.{kind}" for kind in ("INPUT", "OUTPUT", "DEAD_LETTER")}
    create_topics(brokers, topics.values(), 1)
    settings = SETTINGS | topics | {"UNSLANG_KAFKA_BOOTSTRAP_SERVERS": brokers, "UNSLANG_GROUP_ID": group}
    secret = {key: "s" + secrets.token_urlsafe(16) for key in ("review-token", "redis-password")}
    with closing(Machine(tmp_path)) as machine, httpx.Client(trust_env=False, timeout=30) as http:
        for name in ("unslang-redis", "unslang-review", "unslang-worker"):
            start(machine, name, settings, secret)
        for name in ("unslang-review", "unslang-worker"):
            for kind in ("startupProbe", "readinessProbe", "livenessProbe"):
                probe = container(name)[kind]["httpGet"]
                (port,) = [p["containerPort"] for p in container(name)["ports"] if p["name"] == probe["port"]]
                url = f"http://{machine.address(port)}{probe['path']}"
                machine.running[name].wait_for(lambda url=url: passes(http, url), f"its {kind} passes")
        assert "\nunslang_redis_up 1.0\n" in http.get(f"http://{machine.address(9108)}/metrics").text
        for name in ("unslang-worker", "unslang-review"):
            assert machine.running[name].stop(PODS[name]["spec"]["terminationGracePeriodSeconds"]) == 0


def start(machine, name, settings, secret):
    spec = container(name)
    is_ours = spec["image"] == "unslang"
    environment = (image_environment() if is_ours else {}) | (settings if "envFrom" in spec else {})
    for variable in spec["env"]:
        match variable:
            case {"valueFrom": {"secretKeyRef": {"key": key}}}:
                environment[variable["name"]] = secret[key]
            case {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}:
                environment[variable["name"]] = f"{name}-0"
            case _:
                environment[variable["name"]] = variable["value"]
    args = [re.sub(r"\$\((\w+)\)", lambda found: environment[found[1]], word) for word in spec["args"]]
    mounts = {mount["mountPath"]: machine.folder / mount["name"] for mount in spec.get("volumeMounts", ())}
    for folder in mounts.values():
        folder.mkdir()
    machine.launch(name, ["unslang", *args] if is_ours else args, environment, mounts)


def passes(http, url):
    try:
        return http.get(url).is_success
    except httpx.ConnectError:
        return False
