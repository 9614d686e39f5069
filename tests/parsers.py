"""The commands' flags, as argparse has them."""

import argparse
from importlib import import_module


def parser_of(command):
    parser = argparse.ArgumentParser()
    import_module(f"unslang_worker.cli.{command}").configure(parser)
    return parser


def options(parser):
    """The action of each flag, those of subcommands too."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from options(command)
        elif action.option_strings:
            yield action
