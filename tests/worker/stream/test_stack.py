import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

STACK = Path(__file__).parents[3] / "scripts" / "stack"
PROBE = """
import os, sys, kafka, redis
broker, url = os.environ["UNSLANG_KAFKA_BOOTSTRAP_SERVERS"], os.environ["UNSLANG_REDIS_URL"]
with kafka.KafkaAdminClient(bootstrap_servers=broker) as admin:
    print(f"//{broker}", url, redis.from_url(url).ping(), *sorted(admin.list_topics()))
sys.exit(7)
"""


@pytest.mark.servers
def test_the_command_gets_both_servers_and_the_topics_and_they_end_with_it(tmp_path):
    command = [STACK, "run", "--", sys.executable, "-c", PROBE]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 7, done.stderr
    broker, redis, *found = done.stdout.split()
    assert found == ["True", "posts.dead-letter", "posts.normalized", "posts.raw"]
    for address in map(urlsplit, (broker, redis)):
        assert address.hostname == "127.0.0.1"
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection((address.hostname, address.port))
