"""Collects normalized posts, folds their copies, and asks for their topics."""

from collections import defaultdict
from itertools import count

from msgspec import Struct

from unslang.digest.duplicates import find_originals
from unslang.digest.terms import terms_of
from unslang.digest.topics import Describer, KeptPost, Topic
from unslang.edits import Result
from unslang.errors import OptionError

MOST_TOPICS = 500


class Digest(Struct, frozen=True):
    """Topics, largest first. `other` counts the posts that are in none."""

    posts: int
    distinct: int
    other: int
    topics: list[Topic]


class Digester:
    """Takes posts one by one, so that their results need not all be in memory."""

    def __init__(self) -> None:
        self._posts: dict[tuple[str, str], KeptPost] = {}
        self._deleted: set[str] = set()
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        """Each term gets the next number when it is first looked up."""

    def add(self, id: str, result: Result) -> None:
        """A post that is delivered twice, with the same id and text, counts once."""
        terms = tuple(map(self._numbers.__getitem__, terms_of(result)))
        post = KeptPost(id, result.text, result.normalized, result.lang, terms, tuple(result.unknown))
        self._posts[id, result.text] = post

    def delete(self, id: str) -> None:
        """Leave a post out, whether it came before this notice or comes after."""
        self._deleted.add(id)

    def digest(self, topics: int = 50) -> Digest:
        """Find up to `topics` topics. The same posts in the same order give the same digest."""
        check_topics(topics)
        posts = [post for post in self._posts.values() if post.id not in self._deleted]
        cut_off = [post.text.rstrip().endswith(("…", "...")) for post in posts]
        folded: dict[int, list[KeptPost]] = defaultdict(list)
        for index, original in enumerate(find_originals([post.terms for post in posts], cut_off)):
            folded[original].insert(0 if index == original else len(posts), posts[index])
        found = Describer(list(folded.values()), list(self._numbers)).topics(topics) if posts else []
        return Digest(len(posts), len(folded), len(posts) - sum(topic.size for topic in found), found)


def check_topics(topics: int) -> None:
    if not 1 <= topics <= MOST_TOPICS:
        raise OptionError(f"the number of topics must be from 1 to {MOST_TOPICS}, not {topics}")
