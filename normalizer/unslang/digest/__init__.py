"""What a set of posts is about: topics and sub-topics, with retweets and near-duplicates folded."""

from unslang.digest.digester import Digest, Digester
from unslang.digest.topics import Example, Topic

__all__ = ["Digest", "Digester", "Example", "Topic"]
