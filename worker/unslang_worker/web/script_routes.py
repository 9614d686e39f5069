"""Routes that write a text in Kannada or Telugu: by its sound, or word by word."""

from functools import cache
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Response
from msgspec import Meta, Struct

from unslang.gloss import Gloss, Glosser
from unslang.transliteration import MAX_SPELLINGS, Transliterator, Word
from unslang.transliteration.transliterator import rewrite
from unslang_worker.web.exchange import Service, documented, json_body, reply
from unslang_worker.web.text_routes import MAX_EXPLAINED_LENGTH
from unslang_worker.web.turns import in_turn

router = APIRouter(tags=["text"])


class _Request(Struct, forbid_unknown_fields=True):
    text: str
    to: Literal["kn", "te"]

    def checked_text(self) -> str:
        if len(self.text) > MAX_EXPLAINED_LENGTH:
            raise HTTPException(413, f"a text may have {MAX_EXPLAINED_LENGTH:,} characters; send it in parts")
        return self.text


class ToTransliterate(_Request):
    """`limit` is the most spellings to give for a word."""

    limit: Annotated[int, Meta(ge=1, le=MAX_SPELLINGS)] = 5


class ToGloss(_Request):
    """`lang` is a hint, English unless given. Without `detect`, it is the text's language."""

    lang: str | None = None
    detect: bool = True


class Transliteration(Struct):
    """`native` is `text` with each of `words` in its first spelling."""

    text: str
    native: str
    words: list[Word]


@router.post("/transliterate", **documented(Transliteration, ToTransliterate))
async def transliterate(body: Annotated[ToTransliterate, json_body(ToTransliterate)]) -> Response:
    """Write a text's Latin words in a native script, and offer other spellings of each."""
    [words] = await in_turn(lambda: _transliterator(body.to).words([body.checked_text()], body.limit))
    return reply(Transliteration(body.text, rewrite(body.text, words)[0], words))


@router.post("/gloss", **documented(Gloss, ToGloss))
async def gloss(body: Annotated[ToGloss, json_body(ToGloss)], service: Service) -> Response:
    """Normalize a text with the dictionary as it is now, and translate it word by word."""

    def answer() -> Response:
        lang = body.lang or "en"
        result = service.normalizer(None if body.detect else lang).normalize(body.checked_text(), lang)
        return reply(_glosser(body.to).gloss_results([result])[0])

    return await in_turn(answer)


_transliterator = cache(Transliterator)
_glosser = cache(Glosser)
