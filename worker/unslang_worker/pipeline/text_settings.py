"""The settings that say how a message is read and what its text becomes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from unslang import ANY_LANGUAGE, Dictionary, Normalizer, Options
from unslang.entries import Entry
from unslang.entry_files import log_warnings, read_dictionary
from unslang.errors import OptionError
from unslang.idle_entries import IdleEntries
from unslang_worker.pipeline.records import FIELDS
from unslang_worker.settings import setting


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
class TextSettings:
    """Posts and their text."""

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
    text_field: str | None = setting(None, "the field or column with the text; a.b names a nested field")
    id_field: str | None = setting(None, "the field or column with the id")
    plain_text: bool = setting(False, "each message is the text itself, not JSON")
    native_script: bool = setting(False, "give records of romanized Kannada and Telugu the field `native`")
    keep_post: bool = setting(True, "copy the input message into the record's field `post`")
    fields: tuple[str, ...] = setting((), "write only these fields of each record, such as id,normalized")
    enrich: bool = setting(False, "write each message itself, with normalized or the chosen fields added")

    def __post_init__(self) -> None:
        if self.plain_text and (self.text_field or self.id_field):
            raise OptionError("plain-text messages have no fields; drop --plain-text or the field's name")
        for name in self.fields:
            if name not in (*FIELDS, "deleted", "account"):
                raise OptionError(f"a record has no field {name!r}; choose from {', '.join(FIELDS[1:])}")
        if "post" in self.fields and (self.enrich or not self.keep_post):
            raise OptionError("the field post can't be chosen with --enrich or --no-keep-post")
        if "native" in self.fields and not self.native_script:
            raise OptionError("the field native needs --native-script")

    @property
    def chosen_fields(self) -> tuple[str, ...]:
        """Those that a post's record has, or that its message gains. Empty for the full record."""
        chosen = tuple(name for name in dict.fromkeys(self.fields) if name in FIELDS)
        if self.enrich:
            return chosen or ("normalized",)
        return ("schema", *chosen) if self.fields else ()

    @property
    def writes_post(self) -> bool:
        """Whether the output holds the input message."""
        return self.enrich or ("post" in self.fields if self.fields else self.keep_post)

    def options(self) -> Options:
        """The library's options. A kind that is masked or stripped by name overrules the preset."""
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


def build_normalizer(settings: TextSettings) -> Normalizer:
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
        kept = {word: decision for word, decision in decisions.items() if word not in everywhere}
        entries[lang] = {**kept, **live.entries.get(lang, {})}
    return Dictionary(entries, live.version, files.files)
