"""Creates the three topics with the number of partitions given, and leaves any that exist as they are."""

import os
import sys

from kafka import KafkaAdminClient

TOPICS = ("posts.raw", "posts.normalized", "posts.dead-letter")


def main(partitions: int) -> None:
    with KafkaAdminClient(bootstrap_servers=os.environ["UNSLANG_KAFKA_BOOTSTRAP_SERVERS"]) as admin:
        if missing := sorted(set(TOPICS) - set(admin.list_topics())):
            admin.create_topics(
                {name: {"num_partitions": partitions} for name in missing}, wait_for_metadata=True
            )
        for topic in admin.describe_topics(list(TOPICS)):
            print(f"{topic['name']}: {len(topic['partitions'])} partitions")


if __name__ == "__main__":
    main(int(sys.argv[1]))
