"""`unslang digest`: how pure its 12 largest topics are on mixes of known subjects, and its time and memory.

A tweet's subject is the one name in the list below that it holds.
In the harder mixes, the name is then cut out of every second tweet.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.corpora import data_file, scratch, tweets
from benchmarks.measuring import UNSLANG, print_table, usage
from unslang import Normalizer
from unslang.digest import Digester

SUBJECTS = (
    "hot dog", "dunkin", "nirvana", "brock lesnar", "yakub", "ant-man", "paul mccartney", "moto g", "naruto",
    "zac brown", "carly fiorina", "david price", "hulk hogan", "frank ocean", "ice cube", "seth rollins",
    "kris bryant", "chuck norris", "red sox", "tom brady",
)  # fmt: skip


def mix(count: int, seed: int, hard: bool = False) -> list[tuple[str, str]]:
    """The subject and text of each tweet about `count` of the subjects."""
    choose = random.Random(seed)
    names = re.compile(rf"\b(?:{'|'.join(choose.sample(SUBJECTS, count))})\b", re.IGNORECASE)
    posts = []
    for line in data_file("en/sentiment.tsv").read_text("utf-8").splitlines():
        text = line.partition("\t")[2]
        if len(found := {name.lower() for name in names.findall(text)}) == 1:
            posts.append((found.pop(), names.sub("", text) if hard and choose.random() < 0.5 else text))
    choose.shuffle(posts)
    return posts


def score(posts: list[tuple[str, str]], normalizer: Normalizer) -> tuple[float, float, float]:
    """Of the 12 largest topics: their purity together, that of the worst, and their share of the posts."""
    digester = Digester()
    for index, result in enumerate(normalizer.normalize_many(text for _, text in posts)):
        digester.add(str(index), result)
    topics = [Counter(posts[int(id)][0] for id in topic.ids) for topic in digester.digest().topics[:12]]
    held = sum(topic.total() for topic in topics)
    worst = min(max(topic.values()) / topic.total() for topic in topics)
    return sum(max(topic.values()) for topic in topics) / held, worst, held / len(posts)


def _mixes() -> Iterator[list[str]]:
    normalizer = Normalizer()
    for hard in (False, True):
        for count in (3, 6, 12, 20):
            posts = mix(count, count, hard)
            shares = [f"{share:.1%}" for share in score(posts, normalizer)]
            yield [f"{count} subjects{', harder' * hard}", f"{len(posts):,}", *shares]


def main() -> None:
    print_table(["Mix", "Posts", "Purity", "Worst topic", "Posts held"], _mixes())
    others = data_file("en/tweets.txt").read_text("utf-8").split("\n")
    rows = []
    for count in (1_000, 100_000):
        path = scratch() / "digest.txt"
        path.write_text("\n".join((tweets() + others)[:count]), "utf-8")
        used = usage([*UNSLANG, "digest", path, "--json"], rounds=1)
        rows.append([f"{count:,}", f"{used.cpu:.1f}", f"{used.megabytes:.0f}"])
    print_table(["Posts", "CPU seconds", "Peak MB"], rows)
