"""The settings that say how a message is read and what its text becomes."""

from dataclasses import dataclass

from unslang.errors import OptionError
from unslang.settings import setting
from unslang.text_settings import NormalizerSettings
from unslang_worker.pipeline.records import FIELDS


@dataclass(frozen=True, kw_only=True)
class TextSettings(NormalizerSettings):
    """Posts and their text."""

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
