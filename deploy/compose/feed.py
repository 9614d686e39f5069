"""Sends posts drawn from a JSON Lines file to posts.raw without end, each under a new id."""

import json
import os
import random
import sys
import time
import uuid
from contextlib import closing
from pathlib import Path

from kafka import KafkaProducer

POSTS_A_SECOND = 20


def main(path: Path) -> None:
    posts = [json.loads(line) for line in path.read_bytes().splitlines()]
    with closing(KafkaProducer(bootstrap_servers=os.environ["UNSLANG_KAFKA_BOOTSTRAP_SERVERS"])) as producer:
        while True:
            post = random.choice(posts) | {"id": uuid.uuid4().hex}
            producer.send("posts.raw", json.dumps(post).encode(), key=post["id"].encode()).get(timeout=60)
            time.sleep(1 / POSTS_A_SECOND)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
