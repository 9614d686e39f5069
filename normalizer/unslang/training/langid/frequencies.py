"""How often each language uses each word, from wordfreq and from posts."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import wordfreq

from unslang.engine.names import can_be_said
from unslang.language import PIDGIN, TWINS
from unslang.language.scripts import FIRST_LETTER
from unslang.pack.storage import shipped_pack
from unslang.training.corpora import lines
from unslang.training.langid.contrast import malay_odds
from unslang.training.langid.corpora import latin_words, read_posts, romanized_words, short_forms
from unslang.training.langid.twins import sort_posts, without_the_twin

Frequencies = dict[str, float]

ROMANIZED = ("kn-Latn", "te-Latn", "hi-Latn")
LONG_TAIL = ("ca", "cs", "da", "fi", "hu", "is", "lt", "lv", "nb", "ro", "sh", "sk", "sl", "vi")
# The stars, films, parties and apps that the romanized corpora are about, and mostly write in lower case.
_TOPICS = """rashmika rakshit rakshith darshan dboss yash prajwal puneeth appu kiccha sudeep prakash narayana
srimannarayana kgf sandalwood kannada kannadiga telugu tollywood pawan kalyan mahesh prabhas jagan tdp ycp ntr
sallu bajrangi dhoni faisal guddu aamir kejriwal uae tiktok tik tok pubg dislikes dislikers bgm"""
_PIDGIN_TOPICS = (
    "nigeria nigerian nigerians lagos abuja buhari atiku tinubu davido wizkid burna tacha apc pdp"
)
TOPICS = frozenset(f"{_TOPICS} {_PIDGIN_TOPICS}".split())
LABELS = {"en-global": "en", "not-en-MY": "ms", "not-en-ID": "id"}
LABELS |= {label: label[:2] for label in ("id-tweets", "id-comments", "es-tweets", "pt-tweets")}


@dataclass
class Counts:
    """In how many places posts use each word, and which words they write as names."""

    uses: Counter[str]
    names: set[str]
    total: int


def count_posts(posts: list[str]) -> Counts:
    chunks: Counter[str] = Counter()
    inner_chunks: Counter[str] = Counter()
    for post in posts:
        split = post.split()
        chunks.update(dict.fromkeys(split, 1))
        # Capitals mark names only inside a post that is mostly in lower case.
        if 2 * sum(map(str.islower, split)) > len(split):
            inner_chunks.update(b for a, b in pairwise(split) if a[-1].isalpha())
    uses: Counter[str] = Counter()
    inner: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for word in latin_words(chunk):
            folded = word.lower()
            uses[folded] += count
            inner[folded] += inner_chunks[chunk]
            capitals[folded] += inner_chunks[chunk] * word[0].isupper()
    names = {word for word, count in capitals.items() if count >= 2 and count > 0.35 * inner[word]}
    return Counts(uses, names | TOPICS, uses.total())


def general_frequencies(language: str) -> Frequencies:
    if language in (*ROMANIZED, PIDGIN):
        return {}
    if language in TWINS:
        return without_the_twin(_listed(language), _listed(TWINS[language]))
    if language == "und":
        # Nearer to each language's own frequency than to their mean, as a post keeps to one of them.
        pooled: Frequencies = {}
        for member in LONG_TAIL:
            for word, frequency in general_frequencies(member).items():
                pooled[word] = max(pooled.get(word, 0), frequency / 5)
        return pooled
    return _listed(language)


def _listed(language: str) -> Frequencies:
    listed = wordfreq.get_frequency_dict(language, "best" if language == "en" else "small")
    return {
        word: frequency
        for word, frequency in listed.items()
        if frequency > 5e-8 and word.replace("'", "").isalpha() and word[0] < FIRST_LETTER
    }


def own_words(counts: Counts, english: Frequencies, general: Frequencies) -> Counter[str]:
    """A corpus's counts without its names and its English, which show its topics and not its language."""

    def is_english(word: str) -> bool:
        frequency = english.get(word, 0)
        if general:
            is_a_short_form = len(word) <= 2 and counts.uses[word] > max(20, 4 * frequency * counts.total)
            return frequency > max(general.get(word, 0), 1e-6) and not is_a_short_form
        if len(word) <= 4 and counts.uses[word] > max(20, 1500 * frequency * counts.total):
            return False  # `guru`
        if len(word) <= 2:
            return counts.uses[word] < 8 * frequency * counts.total
        return frequency > (5e-6 if len(word) <= 4 else 1e-6)

    # Some corpora have lost their hyphens, and `kira-kira` must not speak for those that kept them.
    words = [word for word in counts.uses if word not in counts.names and "-" not in word]
    drawn_out = {
        word for word in words if word[-1] == word[-2:-1] and is_english(word.rstrip(word[-1]) + word[-1])
    }
    return Counter(
        {word: counts.uses[word] for word in words if word not in drawn_out and not is_english(word)}
    )


def pidgin_words(counts: Counts, english: Frequencies) -> Counter[str]:
    """Pidgin's words are mostly English. Those that it uses far more or less show its grammar: `go`, `is`."""

    def tells(word: str, uses: int) -> bool:
        expected = english.get(word, 0) * counts.total
        # The corpus has lost its apostrophes.
        if word in counts.names or any(f"{word[:-cut]}'{word[-cut:]}" in english for cut in (1, 2)):
            return False
        return max(uses, expected) > 100 or (uses > 5 and uses > 30 * expected)

    return Counter({word: uses for word, uses in counts.uses.items() if tells(word, uses)})


def blend(general: Frequencies, uses: Counter[str], total: int, weight: float) -> Frequencies:
    blended = {word: (1 - weight) * frequency for word, frequency in general.items()}
    for word, count in uses.items():
        # A word seen once says little, and one that a corpus was searched for is seen too often.
        if count > 1:
            blended[word] = blended.get(word, 0) + weight * min((count - 1) / total, 0.04)
    return blended


def with_plain_spellings(frequencies: Frequencies) -> Frequencies:
    """Adds `amanha` for `amanhã`: posts often leave accents out."""
    both = dict(frequencies)
    for word, frequency in frequencies.items():
        if not word.isascii():
            plain = unicodedata.normalize("NFD", word.replace("ı", "i").replace("ł", "l"))
            plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
            both[plain] = both.get(plain, 0) + frequency / 4
    return both


@dataclass
class Language:
    frequencies: Frequencies
    seen: Counter[str]
    """The language's own words in posts."""
    formal: list[str]
    """Words with no frequencies, for a language whose posts are few."""


def _add_short_forms(tag: str, languages: Mapping[str, Language]) -> None:
    """The Malay corpus was tidied of its commonest short forms (`sbb`, `x`), which the packs' lists have."""
    own, twin, english = (languages[each].frequencies for each in (tag, TWINS[tag], "en"))
    theirs = shipped_pack(TWINS[tag]).forms
    initialisms = shipped_pack(TWINS[tag]).manifest.conventions.initialisms
    for word, form in shipped_pack(tag).forms.items():
        their_label = "name" if word in initialisms else theirs[word].label if word in theirs else ""
        if form.label != "fix" or not word.isalpha() or their_label in ("name", "word"):
            continue
        # Without vowels, a word is no rare slip, but the usual way to shorten its reading.
        share = 1 / 4 if len(word) < 4 and not can_be_said(word) else 1 / 200
        if (least := share * own.get(form.readings[0], 0)) > max(
            own.get(word, 0), english.get(word, 0), 1e-6
        ):
            own[word] = least
        if their_label == "maybe" and own.get(word, 0) > 2 * twin.get(word, 1):
            twin[word] = min(twin[word], own[word] / 50)


def read_languages(data: Path, tags: Sequence[str]) -> tuple[dict[str, Language], set[str], dict[str, float]]:
    """Each language's words, those that English posts write as names, and `malay_odds`. English is first."""
    posts: dict[str, list[str]] = {tag: [] for tag in tags}
    for label, texts in read_posts(data, held_out=False).items():
        posts.get(LABELS.get(label, label), []).extend(texts)
    twins = [*map(general_frequencies, TWINS)]
    posts.update(zip(TWINS, sort_posts([posts[tag] for tag in TWINS], twins), strict=True))
    formal = [[line for _, line in lines(data / tag / "formal.txt")] for tag in TWINS]
    odds = malay_odds([[posts[tag] for tag in TWINS], formal], [*map(_listed, TWINS)], _listed("en"))

    in_english = count_posts(posts["en"])
    english = blend(general_frequencies("en"), in_english.uses, in_english.total, 0.5)
    # Short forms come in flocks, so a post with one is far likelier to have more than the average says.
    for word in short_forms(data) & english.keys():
        english[word] = max(english[word], min(8 * english[word], 0.01), 2e-5)
    english |= {word: max(english.get(word, 0), 2e-6) for word in sorted(TOPICS)}
    languages = {"en": Language(english, in_english.uses, [])}
    for tag in tags[1:]:
        general = with_plain_spellings(general_frequencies(tag))
        counts = count_posts(posts[tag])
        seen = pidgin_words(counts, english) if tag == PIDGIN else own_words(counts, english, general)
        frequencies = blend(general, seen, counts.total, 0.3 if general else 1) if seen else general
        if tag == "kn-Latn":
            # Its posts are so few, and spelt so freely, that most of its words are seen once.
            once = (word for word, count in seen.items() if count == 1 and len(word) > 3 and word.isalpha())
            frequencies |= {word: 0.9 / counts.total for word in once if word not in english}
        romanized = [word for word in romanized_words(data, tag[:2]) if word not in english][:30_000]
        languages[tag] = Language(frequencies, seen, romanized)
    for tag in TWINS:
        _add_short_forms(tag, languages)
    names = {word for word in in_english.names if word != "i" and not word.startswith("i'")}
    return languages, names, odds
