"""with_ekphrasis.py INPUT OUTPUT: its fast mode, its tokenizer and its slang list, and nothing more."""

import json
import sys
import time

from ekphrasis.classes.preprocessor import TextPreProcessor
from ekphrasis.classes.tokenizer import SocialTokenizer
from ekphrasis.dicts.noslang.slangdict import slangdict


def main(source: str, target: str) -> None:
    processor = TextPreProcessor(mode="fast", tokenizer=SocialTokenizer().tokenize, dicts=[slangdict])
    with open(source, encoding="utf-8") as lines, open(target, "w", encoding="utf-8") as output:
        started = time.process_time()
        for line in lines:
            post = json.loads(line)
            post["normalized"] = " ".join(processor.pre_process_doc(post["text"]))
            output.write(json.dumps(post) + "\n")
        print(json.dumps({"cpu": time.process_time() - started}))


main(*sys.argv[1:])
