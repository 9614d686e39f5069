"""with_quix.py BROKER GROUP INPUT OUTPUT: ekphrasis's fast mode in a Quix Streams application."""

import sys

from ekphrasis.classes.preprocessor import TextPreProcessor
from ekphrasis.classes.tokenizer import SocialTokenizer
from ekphrasis.dicts.noslang.slangdict import slangdict
from quixstreams import Application


def main(broker: str, group: str, source: str, target: str) -> None:
    processor = TextPreProcessor(mode="fast", tokenizer=SocialTokenizer().tokenize, dicts=[slangdict])

    def normalize(post: dict[str, str]) -> None:
        post["normalized"] = " ".join(processor.pre_process_doc(post["text"]))

    app = Application(broker_address=broker, consumer_group=group, auto_offset_reset="earliest")
    app.dataframe(app.topic(source)).update(normalize).to_topic(app.topic(target))
    app.run()


main(*sys.argv[1:])
