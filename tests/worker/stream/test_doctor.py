import pytest

from tests.worker.stream.messages import post

pytestmark = pytest.mark.servers


def failures(done):
    assert done.returncode == 1
    assert not done.stderr
    return [row for row in done.stdout.splitlines() if row.startswith("FAIL")]


def test_a_sound_setup_passes_and_nothing_is_changed(line, client, own_redis):
    line.send(post(1), post(2))
    done = line.run("doctor")
    assert done.returncode == 0
    assert {row.split()[0] for row in done.stdout.splitlines()} == {"ok"}
    assert "the newest 2 messages can be read" in done.stdout
    assert sum(line.committed().values()) == 0


def test_every_fault_is_reported_in_one_run_with_its_remedy(line, own_redis):
    line.send(b'{"words": "u r gr8"}')
    line.configure(line.dead, {"cleanup.policy": "compact"})
    own_redis.kill()
    topic, posts, redis = failures(line.run("doctor"))
    assert "cleanup.policy" in topic
    assert "--text-field" in posts
    assert "check that it runs" in redis


def test_a_missing_topic_gets_the_command_that_creates_it(line, client):
    [failure] = failures(line.run("doctor", output_topic=f"{line.output}-typo"))
    assert f"--create --topic {line.output}-typo" in failure


def test_an_absent_broker_and_a_bad_setting_are_both_named(line, client, own_broker):
    setting, broker = failures(
        line.run("doctor", kafka_bootstrap_servers=own_broker.address, mask="nonsense")
    )
    assert "'nonsense' is not a kind of entity" in setting
    assert f"can't reach Kafka at {own_broker.address}" in broker
