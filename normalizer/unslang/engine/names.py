"""Is this a name? Touching one is the worst kind of error, and a corpus has too few to teach the ranker.

The rules are in the order in which they are asked: of a word, of its letters, of its place, and of its rank.
"""

from unslang import rules
from unslang.casing import CAPITAL, LOWER, TITLE, UPPER
from unslang.engine.drafts import Use
from unslang.engine.words import ACCEPTED, NAME, STANDARD, UNKNOWN, Word
from unslang.pack.lexicon import ZIPF_STEPS, WordTable
from unslang.pack.ngrams import UNKNOWN as UNKNOWN_ROW
from unslang.pack.pack import Pack
from unslang.pack.spelling import shorten_runs

# How often posts capitalize a word within a sentence, in percent.
_SOMETIMES, _OFTEN, _MOSTLY = 12, 24, 70
_LONGEST_INITIALISM = 5
_NEARBY = 80
_VOWELS = frozenset("aeiou")
_NO_LIKELY_READING = 0.15


def is_sometimes_a_name(table: WordTable, row: int) -> bool:
    return table.title_share[row] > _SOMETIMES


def can_be_said(word: str) -> bool:
    """`Dat` may be somebody's name, and `Thx` or `B4` may not."""
    return len(word) > 1 and word.isalpha() and not _VOWELS.isdisjoint(word)


def is_a_name_in_prose(pack: Pack, word: str) -> bool:
    """Often enough to matter beside its uses in posts: `wat` is, for Angkor Wat, and `gonna` is not."""
    capitalized = pack.prose[word].edited_capitalized if pack.prose else 0
    outweighed = pack.table.post_frequency[pack.table.row(word)] - 2 * ZIPF_STEPS if len(word) > 3 else 0
    return capitalized > max(outweighed, 0)


def is_always_a_name(table: WordTable, row: int) -> bool:
    """However it is written here."""
    return table.title_share[row] >= _MOSTLY or table.upper_share[row] >= _MOSTLY


def is_written_as_a_name(word: Word, written: str, shape: int) -> bool:
    """A known name, or a new word with odd capitals (`iCarly`, `NHSX`), wherever it stands."""
    if word.status is not UNKNOWN or word.listed or shape in (LOWER, TITLE):
        return word.status is NAME
    is_drawn_out = len(written) > 3 and shorten_runs(written) != written
    return not is_drawn_out and (shape != UPPER or len(written) <= _LONGEST_INITIALISM)


def is_a_name_without_ranking(word: Word, kind: str, written: str, shape: int) -> bool:
    """For a word that nothing may replace, one capital is enough: `Xu-Li`, `Škoda`."""
    is_foreign = word.status is ACCEPTED and kind == "word" and not written.isascii()
    has_a_capital = shape == TITLE and (word.status is UNKNOWN or is_foreign)
    return has_a_capital or is_written_as_a_name(word, written, shape)


def is_a_new_name(word: Word, text: str, start: int) -> bool:
    """Within a sentence, a capital on a word that nobody listed marks a name, unless it is drawn out."""
    return (
        not word.listed
        and start > 1
        and text[start - 2] not in ".!?"
        and not text[start - 2].isspace()
        and (len(word.key) < 5 or shorten_runs(word.key) == word.key)
    )


def is_a_name_in_context(pack: Pack, use: Use) -> bool:
    """Whether capitals turn a short form into a name or an initialism: `Lil Wayne`, `300 BC`."""
    word, table, right = use.word, pack.table, use.right
    if word.decided or pack.manifest.recases or not word.key.isalpha():
        return False
    if word.key in pack.manifest.conventions.name_particles and (
        right.shape in (TITLE, CAPITAL) or table.title_share[right.row] > _MOSTLY
    ):
        return True
    if use.shape == TITLE:
        return _is_a_capitalized_name(use, table.title_share[table.row(word.key)])
    if use.shape != UPPER or use.amid_capitals:
        return False
    return _is_an_initialism(word, table) or _heads_a_name(pack, use)


def _heads_a_name(pack: Pack, use: Use) -> bool:
    """`UTK Knoxville`. A pack with a context model can weigh that, and one without would just expand it."""
    is_unweighed = pack.context is None and pack.manifest.format > 1
    return is_unweighed and len(use.word.key) <= 3 and use.right.shape == TITLE


def _is_a_capitalized_name(use: Use, share: int) -> bool:
    if use.right.shape != TITLE or (use.opens_sentence and 0 < share < _OFTEN):
        return share > _OFTEN and not use.opens_sentence
    is_short = len(use.word.key) < 4
    return share > _SOMETIMES or not (share or use.word.settled) or (is_short and not use.opens_sentence)


def _is_an_initialism(word: Word, table: WordTable) -> bool:
    if word.settled and word.settled.rule == rules.ACRONYM:
        return word.status is STANDARD or len(word.key) == 2
    row = table.row(word.key)
    return len(word.key) <= 3 and (
        len(word.key) == 2
        or not word.settled
        or table.standing[row] > 0
        or table.upper_share[row] > _OFTEN
        or table.post_frequency[row] < 4 * ZIPF_STEPS
    )


def could_be_a_name(pack: Pack, use: Use) -> bool:
    """For a context model's pack: a short form with a capital or beside a name."""
    key, table = use.word.key, pack.table
    if pack.prose is None or not can_be_said(key):
        return False
    if use.shape != LOWER:
        return use.shape == TITLE and (not use.opens_sentence or is_a_name_in_prose(pack, key))
    beside_a_name = any(
        row == UNKNOWN_ROW or is_always_a_name(table, row) for row in (use.left.row, use.right.row)
    )
    return beside_a_name and is_a_name_in_prose(pack, key)


def is_part_of_a_title(use: Use) -> bool:
    """`she sang Never Gonna Stop twice`, but not A Post That Capitalizes Every Word."""
    if use.shape != TITLE or TITLE not in (use.left.shape, use.right.shape) or use.opens_sentence:
        return False
    nearby = use.post.text[max(use.start - _NEARBY, 0) : use.end + _NEARBY].split()
    return 3 * sum(map(str.islower, nearby)) > len(nearby)


def is_a_handle(text: str, start: int) -> bool:
    """Some exports set a mention's sign apart: `RT @ nightowl :`."""
    return text.endswith("@ ", 0, start)


def could_be_a_ticker(use: Use) -> bool:
    """Or any initialism or code: `PPL announces earnings`, `seat 2B`."""
    key = use.word.key
    is_short = len(key) <= _LONGEST_INITIALISM and key.isalpha() and shorten_runs(key) == key
    is_a_code = len(key) == 2 and key.isalnum() and use.shape == CAPITAL
    return ((use.shape == UPPER and is_short) or is_a_code) and not use.amid_capitals


def is_a_name_after_ranking(use: Use, best_confidence: float) -> bool:
    """A new word with a capital is taken for a name when none of its candidates is at all likely."""
    status = use.word.status
    is_new = status is UNKNOWN and use.shape != LOWER
    return status is NAME or (is_new and best_confidence < _NO_LIKELY_READING)
