"""Shares the partitions of several topics among a group's members."""

from collections import defaultdict
from typing import Any

from kafka.coordinator.assignors.roundrobin import ConsumerProtocolAssignment, RoundRobinPartitionAssignor


class EvenAssignor(RoundRobinPartitionAssignor):  # type: ignore[misc]
    """The library's own raises when members read different topics, as they do while a pattern's change."""

    @classmethod
    def assign(cls, cluster: Any, members: list[Any]) -> dict[str, Any]:
        members = sorted(members, key=lambda member: member.group_instance_id or member.member_id)
        shares: dict[str, dict[str, list[int]]] = {member.member_id: defaultdict(list) for member in members}
        counts = dict.fromkeys(shares, 0)
        for topic in sorted({topic for member in members for topic in member.metadata.topics}):
            readers = [member.member_id for member in members if topic in member.metadata.topics]
            for partition in sorted(cluster.partitions_for_topic(topic) or ()):
                reader = min(readers, key=counts.__getitem__)
                shares[reader][topic].append(partition)
                counts[reader] += 1
        return {
            member: ConsumerProtocolAssignment(cls.version, list(share.items()), b"")
            for member, share in shares.items()
        }
