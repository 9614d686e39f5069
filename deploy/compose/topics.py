"""Creates the usual topics and any further inputs, with the number of partitions given, unless they exist."""

import os
import sys

from kafka import KafkaAdminClient

INPUTS = os.environ.get("UNSLANG_INPUT_TOPIC", "").replace(",", " ").split()
TOPICS = sorted({"posts.raw", "posts.normalized", "posts.dead-letter", *INPUTS})


def main(partitions: int) -> None:
    with KafkaAdminClient(bootstrap_servers=os.environ["UNSLANG_KAFKA_BOOTSTRAP_SERVERS"]) as admin:
        if missing := sorted(set(TOPICS) - set(admin.list_topics())):
            admin.create_topics(
                {name: {"num_partitions": partitions} for name in missing}, wait_for_metadata=True
            )
        for topic in admin.describe_topics(TOPICS):
            print(f"{topic['name']}: {len(topic['partitions'])} partitions")


if __name__ == "__main__":
    main(int(sys.argv[1]))
