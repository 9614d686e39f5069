"""with_library.py INPUT BATCH [LANG]: the library as a script calls it. A batch of 1 uses `normalize`."""

import json
import statistics
import sys
import time

from unslang import Normalizer, Options


def main(source: str, batch: int, lang: str | None = None) -> None:
    with open(source, encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    normalizer = Normalizer(Options(lang=lang))
    normalizer.normalize(texts[-1][:200])  # Start-up ends when the posts' pack is loaded.
    calls = []
    started = time.process_time()
    for start in range(0, len(texts), batch):
        called = time.perf_counter()
        if batch == 1:
            normalizer.normalize(texts[start])
        else:
            normalizer.normalize_many(texts[start : start + batch])
        calls.append(time.perf_counter() - called)
    print(json.dumps({"cpu": time.process_time() - started, "median": statistics.median(calls)}))


main(sys.argv[1], int(sys.argv[2]), *sys.argv[3:])
