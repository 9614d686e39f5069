"""with_malaya.py INPUT POSTS: its rule-based normalizer, with no speller or model.

Two of its defaults are off, which only makes it faster: emoji names, which it would download, and the
search for dates and sums of money, which is no part of normalizing.
"""

import json
import sys
import time
from contextlib import suppress

import malaya


def main(source: str, count: int) -> None:
    normalizer = malaya.normalizer.rules.load()
    with open(source, encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines][:count]
    started = time.process_time()
    for text in texts:
        with suppress(ValueError):  # It fails on a word such as `hari²`.
            normalizer.normalize(text, normalize_emoji=False, normalize_entity=False)
    print(json.dumps({"cpu": time.process_time() - started}))


main(sys.argv[1], int(sys.argv[2]))
