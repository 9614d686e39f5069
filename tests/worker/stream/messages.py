"""Makes an input message, and reads the headers of an output message."""

import json


def post(id, text="u r gr8"):
    return json.dumps({"id": str(id), "text": text}).encode()


def header(message, name):
    return dict(message.headers())[f"unslang.{name}"].decode()


def source_of(message):
    return int(header(message, "source.partition")), int(header(message, "source.offset"))
