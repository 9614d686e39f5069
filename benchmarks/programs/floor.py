"""floor.py INPUT OUTPUT: parse, split, one look-up a word, join, serialize."""

import json
import sys
import time


def main(source: str, target: str) -> None:
    look_up = {"u": "you", "r": "are", "gr8": "great", "pls": "please", "b4": "before"}.get
    with open(source, encoding="utf-8") as file:
        lines = file.readlines()
    output = []
    started = time.process_time()
    for line in lines:
        post = json.loads(line)
        post["text"] = " ".join([look_up(word, word) for word in post["text"].split()])
        output.append(json.dumps(post))
    print(json.dumps({"cpu": time.process_time() - started}))
    with open(target, "w", encoding="utf-8") as file:
        file.write("\n".join(output))


main(*sys.argv[1:])
