"""The benchmarks' inputs: real tweets that no pack learned from, and posts generated from them."""

import atexit
import csv
import gzip
import json
import os
import random
import re
import shutil
import string
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import wordfreq

from benchmarks.generating import WORD, continuation

LONG_POST = 25_000
GENERATED_POSTS = 50_000
_WORD = re.compile(r"([A-Za-z]{3,})")


def data_file(name: str) -> Path:
    """A file of the public corpora, which are not part of the project."""
    path = Path(os.environ.get("UNSLANG_DATA", Path(__file__).parents[2] / "shared" / "data")) / name
    if not path.is_file():
        sys.exit(f"{path} is missing; set UNSLANG_DATA to the folder of public corpora")
    return path


@cache
def scratch() -> Path:
    """A folder that lasts as long as this run."""
    folder = Path(tempfile.mkdtemp(prefix="unslang-benchmarks-"))
    atexit.register(shutil.rmtree, folder)
    return folder


def _lines(name: str) -> list[str]:
    return data_file(name).read_text("utf-8").removesuffix("\n").split("\n")


@cache
def tweets() -> list[str]:
    """50,000 real tweets."""
    return _lines("en/tweets.bench.txt")


def slangy() -> list[str]:
    """About 3,000 real text messages and Reddit comments, chosen by their makers for their spelling."""
    return [line.split("\t")[0] for name in ("sms", "reddit") for line in _lines(f"en/{name}.pairs.tsv")]


def malay_sample() -> list[str]:
    """4,892 real tweets, in lower case and with little punctuation. The Malay pack counted their words."""
    return _lines("ms/tweets.txt")


def indonesian_sample() -> list[str]:
    """About 3,000 real posts from three corpora, part of which the Indonesian pack learned from."""
    texts = [line.split("\t")[1] for line in _lines("langid/posts.tsv") if line.startswith("not-en-ID\t")]
    for split in ("train", "dev"):
        blocks = data_file(f"id/iden.{split}.norm").read_text("utf-8").strip().split("\n\n")
        texts += [" ".join(row.split("\t")[0] for row in block.split("\n")) for block in blocks]
        for line in _lines(f"id/stif.{split}.pairs.tsv"):
            # STIF has placeholders for mentions, and for numbers of several kinds.
            texts.append(re.sub("xxx[a-z]+xxx", "10", line.split("\t")[0].replace("xxxuserxxx", "@user")))
    return texts


def ranked_words(lang: str) -> list[str]:
    """wordfreq's list, which has slang, names and borrowed words as well as standard ones."""
    return list(filter(WORD.fullmatch, wordfreq.iter_wordlist(lang)))


def long_posts() -> list[str]:
    """The same tweets, run together into posts of 25,000 characters."""
    text = " ".join(tweets())
    return [text[start : start + LONG_POST] for start in range(0, len(text) - LONG_POST, LONG_POST)]


def noisy() -> list[str]:
    """The same tweets, with a third of their words clipped, stretched, mistyped or left without vowels."""
    choose = random.Random(0)

    def spoil(match: re.Match[str]) -> str:
        word = match[0]
        if choose.random() > 1 / 3:
            return word
        at = choose.randrange(1, len(word) - 1)
        stretched = word[:at] + word[at] * choose.randint(3, 6) + word[at + 1 :]
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        return choose.choice([word[: at + 1], stretched, swapped, word[0] + re.sub("[aeiou]", "", word[1:])])

    return [_WORD.sub(spoil, text) for text in tweets()]


def tenfold() -> list[str]:
    """The real tweets, and nine times as many generated ones, each made of the halves of two.

    Each word that the real tweets have only once becomes a new one every time, so new words keep coming
    at the rate that the real file ends with (Good and Turing's estimate). A real stream's rate would fall.
    """
    choose = random.Random(0)
    counts = Counter(word.lower() for text in tweets() for word in _WORD.findall(text))

    def renew(word: str) -> str:
        at = choose.randrange(1, len(word))
        letters = "".join(choose.choices(string.ascii_lowercase, k=2))
        return word[:at] + (letters.upper() if word.isupper() else letters) + word[at + 1 :]

    halves: list[list[tuple[list[str], list[int]]]] = [[], []]
    for text in tweets():
        cut = max(text.find(" ", len(text) // 2), 0)
        for side, half in zip(halves, (text[:cut], text[cut:]), strict=True):
            parts = _WORD.split(half)
            side.append((parts, [i for i in range(1, len(parts), 2) if counts[parts[i].lower()] == 1]))
    texts = list(tweets())
    for _ in range(9 * len(tweets())):
        pieces: list[str] = []
        for side in halves:
            parts, rare = choose.choice(side)
            start = len(pieces)
            pieces += parts
            for index in rare:
                pieces[start + index] = renew(parts[index])
        texts.append("".join(pieces))
    return texts


WORKLOADS: dict[str, Callable[[], list[str]]] = {
    "tweets": tweets,
    "hashtags": lambda: [text for text in tweets() if text.count("#") > 1],
    "slangy": slangy,
    "long": long_posts,
    "noisy": noisy,
    "payloads": lambda: tweets()[:20_000],
    "tenfold": tenfold,
    "malay": lambda: continuation(malay_sample(), GENERATED_POSTS, ranked_words("ms")),
    "indonesian": lambda: continuation(indonesian_sample(), GENERATED_POSTS, ranked_words("id")),
    "one": lambda: ["u r gr8"],
}


@cache
def posts(workload: str) -> list[dict[str, object]]:
    """A workload's messages. Those of `payloads` are real, whole Twitter v1.1 objects around the tweets."""
    shells: list[dict[str, object]] = [{}]
    if workload == "payloads":
        real = map(json.loads, data_file("formats/twitter_v1.1.jsonl").read_bytes().splitlines())
        # Those with a longer text elsewhere would have that one normalized instead.
        shells = [shell for shell in real if not shell.keys() & {"extended_tweet", "retweeted_status"}]
    texts = WORKLOADS[workload]()
    return [shells[n % len(shells)] | {"id": str(n), "text": text} for n, text in enumerate(texts)]


@cache
def input_file(workload: str, suffix: str = ".jsonl") -> Path:
    """A workload as a file in the format that `suffix` stands for."""
    path = scratch() / f"{workload}{suffix}"
    messages = posts(workload)
    if suffix == ".parquet":
        import pyarrow.parquet

        # Left to itself, Arrow writes a million rows as one group, which is the hard case for memory.
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(messages), path)
        return path
    with (gzip.open if suffix.endswith(".gz") else open)(path, "wt", encoding="utf-8", newline="") as file:
        if suffix == ".json":
            json.dump(messages, file, ensure_ascii=False, indent=2)
        elif suffix == ".txt":
            file.writelines(f"{message['text']}\n" for message in messages)
        elif suffix == ".norm":
            file.writelines("\n".join(str(message["text"]).split()) + "\n\n" for message in messages)
        elif suffix in (".csv", ".tsv"):
            writer = csv.DictWriter(file, ["id", "text"], delimiter="," if suffix == ".csv" else "\t")
            writer.writeheader()
            writer.writerows(messages)
        else:
            file.writelines(json.dumps(message, ensure_ascii=False) + "\n" for message in messages)
    return path
