"""What a worker settles with its consumer group before it joins."""

import logging

from unslang_worker.stream.client import Topics
from unslang_worker.stream.cluster import LATEST, SILENCE_SECONDS, Cluster, patiently
from unslang_worker.stream.reader import offsets_at
from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)


def begin_at_the_end(cluster: Cluster, settings: StreamSettings, topics: Topics) -> None:
    """If the group is new, commit the present end of every partition.

    The libraries' own `latest` applies whenever an offset is missing: it would pass over posts after a
    crash before the first commit, in each partition that is added, and after retention.
    """

    def attempt() -> None:
        if cluster.has_commits() or cluster.group().members:
            return
        ends = {
            (name, partition): end
            for name in topics.inputs
            for partition, end in offsets_at(cluster, settings, name, LATEST).items()
        }
        cluster.commit(ends, topics.inputs)
        log.info("the group is new, and begins at the end of %s", ", ".join(topics.inputs))

    patiently(attempt, SILENCE_SECONDS)


def drop_stale_membership(cluster: Cluster, settings: StreamSettings, topics: Topics, changed: bool) -> None:
    """A broker hands a returning instance id its old partitions, whatever topics it now asks for.

    `changed` says that this worker's last client read other topics.
    """
    group = patiently(cluster.group, SILENCE_SECONDS)
    if settings.instance_id not in group.members or group.assigned is None:
        return
    if changed or group.assigned != topics.places:
        log.info("the group holds other partitions than the input's; joining as a new member")
        cluster.give_up_membership(next(iter(topics.inputs)))
