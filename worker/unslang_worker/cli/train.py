"""`unslang train`: builds a pack, or extends one."""

import argparse
import os
import sys
import time
from pathlib import Path

import msgspec

from unslang.dictionary import ANY_LANGUAGE, Action, Decision
from unslang.entry_files import read_dictionary
from unslang.errors import OptionError
from unslang.pack.lexicon import Form, Label
from unslang.pack.storage import SHIPPED, load_pack, save_pack, shipped_languages
from unslang.tags import parse_tag
from unslang.training.recipe import Recipe, read_recipe
from unslang_worker.cli.outputs import refuse_overwriting

_SOURCES = {
    "corpus": "labelled posts: .norm files, or sentence pairs (raw, tab, rewritten)",
    "word_pairs": "a word, a tab and its replacement on each line",
    "labels": "labelled word lists (docs/training.md)",
    "text": "raw posts, one a line, for counts and the context model",
    "prose": "other text that nobody edited, such as reviews",
    "edited": "text that needs no edit, such as an encyclopaedia's",
    "corrections": "sentence pairs in which only typing errors are mended",
    "misspellings": "word pairs that teach the ranker, and become no entries",
    "vocabulary": "standard words: word lists, or Wordnet tables",
    "names": "CoNLL files of named entities, which teach what to leave alone",
    "enchant": "Hunspell dictionaries of standard words, such as de_DE",
}
"""The flags that add to a recipe's field of the same name."""
_LABELS: dict[Action, Label] = {"word": "word", "name": "name", "term": "name", "ignore": "slang"}
_PACK_FILES = ("*.json", "*.npy")
_SURE = 30
"""A reviewer's replacement counts as this many uses in a corpus."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", metavar="TAG", help="the pack's language, such as de")
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="the folder to write the pack to"
    )
    for name, meaning in (_SOURCES | {"decisions": "the output of `unslang dictionary export`"}).items():
        flag, metavar = f"--{name.replace('_', '-')}", "TAG" if name == "enchant" else "FILE"
        parser.add_argument(flag, metavar=metavar, nargs="+", action="extend", default=[], help=meaning)
    parser.add_argument(
        "--extend", metavar="PACK", help="add to a pack: a shipped one by its language, or a folder"
    )
    parser.add_argument("--recipe", metavar="FILE", type=Path, help="a TOML file that names the sources")
    parser.add_argument(
        "--data",
        metavar="DIR",
        type=Path,
        default=os.environ.get("UNSLANG_DATA", "."),
        help="where a recipe's corpora are (default: UNSLANG_DATA, or here)",
    )


def run(args: argparse.Namespace) -> int:
    try:
        from unslang.training.extending import extend
        from unslang.training.material import Material
        from unslang.training.trainer import Trainer
    except ModuleNotFoundError as error:
        raise OptionError(
            f"training needs {error.name}; in a checkout, run: pip install '.[train]'"
        ) from None
    started = time.monotonic()

    def progress(step: str) -> None:
        print(f"{time.monotonic() - started:4.0f} s  {step}", file=sys.stderr)

    extended = SHIPPED / args.extend if args.extend in shipped_languages() else args.extend
    base = load_pack(Path(extended)) if extended else None
    recipe = _recipe(args, base.manifest.lang if base else None)
    if args.out.exists() and not (args.out / "pack.json").exists() and any(args.out.iterdir()):
        raise OptionError(f"{args.out} holds other files; give an empty folder, or a pack to replace")
    replaced = [path for pattern in _PACK_FILES for path in args.out.glob(pattern)]
    lists = [each for each in msgspec.structs.astuple(recipe) if isinstance(each, list)]
    read = [name for names in (*lists, args.decisions) for name in names if isinstance(name, str)]
    refuse_overwriting(args, ["-", *replaced], [*read, args.recipe, extended])
    progress("reading the files")
    material = Material(recipe, _decided(args.decisions, recipe.lang))
    pack = (
        extend(base, material)
        if base
        else Trainer(material, progress).train(material.posts, material.corrections)
    )
    version = save_pack(pack, args.out)
    progress(f"wrote the pack {version}; use it with --pack {args.out}")
    return 0


def _recipe(args: argparse.Namespace, base_lang: str | None) -> Recipe:
    recipe = read_recipe(args.recipe, args.data) if args.recipe else Recipe(lang=base_lang or "")
    if not (args.lang or recipe.lang):
        raise OptionError("give the pack's language as a tag: --lang de, or --lang pt-BR")
    recipe.lang = parse_tag(args.lang or recipe.lang)
    if base_lang and base_lang != recipe.lang:
        raise OptionError(f"the pack to extend is for {base_lang}, not {recipe.lang}")
    for name in _SOURCES:
        getattr(recipe, name).extend(getattr(args, name))
    return recipe


def _decided(paths: list[str], lang: str) -> dict[str, Form]:
    own = read_dictionary(paths).for_packs((lang,)).entries
    decisions = {**own.get(ANY_LANGUAGE, {}), **own.get(lang, {})}
    if narrow := sum(decision.is_narrow for decision in decisions.values()):
        # As a pack's forms they would hold for every use of their words.
        problem = f"fallbacks and entries that match case are not learned ({narrow:,})"
        print(f"{problem}; keep them in the dictionary", file=sys.stderr)
    return {word: _form(decision) for word, decision in decisions.items() if not decision.is_narrow}


def _form(decision: Decision) -> Form:
    if decision.to is None:
        return Form(_LABELS[decision.action])
    to = decision.to.lower()
    return Form("fix", (to,), 0, {to: _SURE})
