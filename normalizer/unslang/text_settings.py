"""The settings that say what a text becomes, which the worker and the library read alike."""

import dataclasses
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_type_hints

from unslang.amended import amend
from unslang.dictionary import ANY_LANGUAGE, Dictionary
from unslang.entries import Entry, decision_for
from unslang.entry_files import log_warnings, read_dictionary
from unslang.errors import OptionError
from unslang.idle_entries import IdleEntries
from unslang.normalizer import Normalizer
from unslang.options import Options
from unslang.settings import closest_name, convert, no_such_setting, read_environment, read_toml, setting

_LIKENESS_OF_A_TYPO = 0.8


class Preset(NamedTuple):
    """What a family of downstream models expects."""

    mask: tuple[str, ...] = ()
    strip: tuple[str, ...] = ()
    strip_special: bool = False
    split_hashtags: bool = False


PRESETS = {
    "default": Preset(),
    "transformer": Preset(mask=("mention", "url")),
    "bare": Preset(
        strip=("mention", "url", "email", "cashtag", "emoji", "emoticon"),
        strip_special=True,
        split_hashtags=True,
    ),
}


@dataclass(frozen=True, kw_only=True)
class NormalizerSettings:
    """All that a `Normalizer` is made from."""

    lang: str | None = setting(None, "treat every post as this language")
    languages: tuple[str, ...] = setting((), "choose only among these languages")
    packs: tuple[str, ...] = setting((), "a pack's folder, to add or replace a language", flag="--pack")
    dictionary_files: tuple[str, ...] = setting(
        (), "a CSV or TSV file of your own short forms: word,to", flag="--dictionary"
    )
    term_files: tuple[str, ...] = setting(
        (), "a file of words and phrases, one a line, that must never change", flag="--terms"
    )
    threshold: float | None = setting(None, "the least confidence, 0 to 1, at which a word is replaced")
    expand_acronyms: bool = setting(False, "spell out idk, btw and their like")
    keep_disguises: bool = setting(
        False, "leave styled, look-alike and spaced letters, and signs for letters"
    )
    split_hashtags: bool = setting(False, "write a hashtag's words in its place")
    name_emoji: bool = setting(False, "write an emoji's name in its place")
    replace_surrogates: bool = setting(
        False, "write U+FFFD for half an emoji, which strict JSON readers refuse"
    )
    preset: Literal["default", "transformer", "bare"] = setting(
        "default", "transformer writes @user and http; bare leaves only words and numbers"
    )
    mask: tuple[str, ...] = setting((), "kinds of entity to replace by a placeholder, such as mention,url")
    strip: tuple[str, ...] = setting((), "kinds of entity to remove, such as hashtag,emoji")
    strip_special: bool = setting(False, "remove punctuation and symbols")
    enchant: tuple[str, ...] = setting((), "Enchant dictionaries (en_GB) or word lists to count as standard")

    def options(self) -> Options:
        """A kind that is masked or stripped by name overrules the preset."""
        if self.preset not in PRESETS:
            raise OptionError(f"there is no preset {self.preset!r}; choose from {', '.join(PRESETS)}")
        preset = PRESETS[self.preset]
        named = {*self.mask, *self.strip, *["emoji"] * self.name_emoji}
        return Options(
            lang=self.lang,
            languages=self.languages,
            packs=self.packs,
            threshold=self.threshold,
            expand_acronyms=self.expand_acronyms,
            keep_disguises=self.keep_disguises,
            split_hashtags=preset.split_hashtags or self.split_hashtags,
            name_emoji=self.name_emoji,
            replace_surrogates=self.replace_surrogates,
            mask=(*(kind for kind in preset.mask if kind not in named), *self.mask),
            strip=(*(kind for kind in preset.strip if kind not in named), *self.strip),
            strip_special=preset.strip_special or self.strip_special,
            enchant=self.enchant,
        )


def load_normalizer(
    config: str | Path | None = None, dictionary: Dictionary | None = None, **settings: Any
) -> Normalizer:
    """The normalizer that a worker makes from this TOML file, or from the one that `UNSLANG_CONFIG` names.

    As there, `UNSLANG_*` variables overrule the file, and `settings` overrule both, like flags.
    `dictionary` stands for the worker's live dictionary, and so overrules the settings' files.
    """
    fields, types = dataclasses.fields(NormalizerSettings), get_type_hints(NormalizerSettings)
    known = [field.name for field in fields]
    for key in settings.keys() - known:
        raise OptionError(no_such_setting(key, known))
    if not isinstance(dictionary, Dictionary | None):
        raise OptionError("dictionary takes a Dictionary; make one from a file with load_dictionary")
    environment = read_environment()
    config = config or environment.get("config")
    given = (_read_config(config, known) if config else {}) | environment | settings
    values = {f.name: convert(f, types[f.name], _plain(given[f.name])) for f in fields if f.name in given}
    normalizer = build_normalizer(NormalizerSettings(**values))
    if dictionary is None:
        return normalizer
    return normalizer.with_dictionary(combine(normalizer.dictionary, dictionary, normalizer.languages))


def load_dictionary(path: str | Path) -> Dictionary:
    """The entries of a file that `unslang dictionary export` wrote, or that `--dictionary` would take."""
    return read_dictionary([str(path)])


def _read_config(path: str | Path, known: list[str]) -> dict[str, Any]:
    """The file has the worker's other settings too, so only a section or a near miss is surely wrong."""
    values = read_toml(path)
    for key, value in values.items():
        if key not in known and (isinstance(value, dict) or closest_name(key, known, _LIKENESS_OF_A_TYPO)):
            raise OptionError(f"{path}: {no_such_setting(key, known)}")
    return values


def _plain(value: Any) -> Any:
    """With paths as strings."""
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, list | tuple):
        return [os.fspath(each) if isinstance(each, os.PathLike) else each for each in value]
    return value


def build_normalizer(settings: NormalizerSettings) -> Normalizer:
    """A normalizer with the settings' files as its dictionary. A later file overrules an earlier one."""
    files = read_dictionary(settings.dictionary_files, settings.term_files)
    normalizer = Normalizer(settings.options(), files)
    idle = IdleEntries(files, normalizer)
    entries = (Entry(lang, *each) for lang, own in files.entries.items() for each in own.items())
    log_warnings([*filter(None, map(idle.problem, entries))])
    return normalizer


def combine(files: Dictionary, live: Dictionary, packs: tuple[str, ...]) -> Dictionary:
    """Both sets of decisions, under the live version. Where they differ, the live one holds."""
    files, live = files.for_packs(packs), live.for_packs(packs)
    everywhere = live.entries.get(ANY_LANGUAGE, {})
    entries = dict(live.entries)
    for lang, decisions in files.entries.items():
        own = live.entries.get(lang, {})
        kept = {word: each for word, each in decisions.items() if word not in everywhere and word not in own}
        entries[lang] = amend(own, kept)
    return Dictionary(entries, live.version, files.files)


def overruled(files: Dictionary, both: Dictionary, packs: tuple[str, ...]) -> set[str]:
    """A warning for each entry of the files that has lost to a live one in `combine`."""
    return {
        f"{word!r} in the settings' files has no effect: the live dictionary overrules it"
        for lang, decisions in files.for_packs(packs).entries.items()
        for word, decision in decisions.items()
        if decision_for(both, lang, word) != decision
    }
