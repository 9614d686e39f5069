"""Scores each word and affix in each language.

Each language is a distribution over words, from wordfreq and from posts, mixed with some English. A logistic
regression over affixes stands in for it on words that are not listed.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from unslang.language import ENGLISH, KANNADA, PIDGIN, TWINS
from unslang.language.model import AFFIX_TABLES, FORMAT, POINTS_PER_NAT, Model, Table, Words, plainer_forms
from unslang.pack.spelling import shorten_runs
from unslang.pack.storage import shipped_pack
from unslang.training.langid.affixes import AffixModel, Floats
from unslang.training.langid.frequencies import ROMANIZED, TOPICS, Frequencies, Language, read_languages
from unslang.training.langid.respelling import respelled
from unslang.tries import Keys

# Each language, and the share of its posts' words that are English.
ENGLISH_SHARE = {
    "en": 1.0,
    PIDGIN: 0.7,
    "kn-Latn": 0.5,
    **dict.fromkeys(("ms", "id", "te-Latn", "hi-Latn", "fil"), 0.2),
    **dict.fromkeys(("es", "pt", "fr", "it", "de", "nl", "sv", "pl", "tr", "und"), 0.05),
}
LANGUAGES = tuple(ENGLISH_SHARE)
LISTED_WORDS = {"en": 28_000, "ms": 12_000, "id": 12_000, "fr": 5_000, "kn-Latn": 12_000, PIDGIN: 600}
LISTED_WORDS |= dict.fromkeys(("es", "pt"), 8_000) | dict.fromkeys(("tr", "und"), 6_400)
LISTED_BY_DEFAULT = 3_000
RAREST_SHORT_WORD = 1e-7
WORD_ROWS = 10_000
# In points. `und` pools many languages, and romanized Kannada has the fewest listed words to win with.
HEAD_STARTS = {"und": -3, PIDGIN: -4, "kn-Latn": 2, **dict.fromkeys(("hi-Latn", "fil", "nl", "sv", "pl"), -2)}

MOST_NATS = 8.5
"""One word can't say more than this: it may be a name, a loan or a slip."""
MOST_NATS_BY_LENGTH = {1: 1.5, 2: 3.0, 3: 6.0}
"""Short words say less, since any language's short forms may be spelled so."""
SHORT_FORM_NATS, RARE_WORD_NATS = 1.5, 5.5
TWIN_NATS = 0.25
_FITTED_NATS = 2
"""The regression's weights are about half as large as the log-odds of frequencies."""
_EVERYDAY = 5e-5
_TELLING_NATS = 0.8
"""A word that says so much for one twin is listed, however rare."""
_PIDGIN, _TWINS = LANGUAGES.index(PIDGIN), [*map(LANGUAGES.index, TWINS)]
NAME_NATS = 3.0
"""A name in English posts is a word of another language if it is this much likelier there (`dan`, `los`)."""


def most_frequent(frequencies: Frequencies, count: int) -> list[str]:
    return sorted(frequencies, key=lambda word: (-frequencies[word], word))[:count]


def affix_samples(languages: dict[str, Language]) -> list[Frequencies]:
    """For each language, words like those that the table will lack, with weights."""
    english = languages["en"].frequencies
    samples = []
    for tag, language in list(languages.items())[2:]:
        frequent = most_frequent(language.frequencies, 80_000 if tag == "und" else 25_000)
        words = [w for w in frequent if language.frequencies[w] > 3 * english.get(w, 0)] + language.formal
        # Posts' own spellings count for as much as the lists', if there are enough of them.
        weight = max(1.0, len(words) / max(len(language.seen), 4_000))
        noisy = {plainer_forms(word)[0]: weight for word in language.seen if english.get(word, 0) < 1e-6}
        samples.append(dict.fromkeys(words, 1.0) | noisy)
    # New words in English posts are mostly names and slang, so the rare end of its list is the model.
    foreign = {word for sample in samples for word in sample}
    rare = [*most_frequent(english, 70_000)[10_000:], *(w for w, n in languages["en"].seen.items() if n == 1)]
    like_english = {plainer_forms(word)[0]: 1.0 for word in rare if word not in foreign}
    return [like_english, like_english, *samples]  # Pidgin's new words are English ones.


def word_scores(words: list[str], own: Floats, names: set[str], odds: Mapping[str, float]) -> Floats:
    """Each word's log-probability in each language, less that in its likeliest."""
    english = own[:, :1]
    shares = np.array(list(ENGLISH_SHARE.values()), np.float32)
    # Other languages borrow English's content words more than its grammar.
    borrowed = shares * english * np.where((english > 1e-3), 0.4, 1)
    own = own.copy()
    # Twins differ a little in any word, by the topics of their corpora, and that must not add up.
    twins = own[:, _TWINS]
    own[:, _TWINS] = np.minimum(twins * np.exp(TWIN_NATS), twins.max(axis=1, keepdims=True))
    mixed = np.concatenate([english, ((1 - shares) * own + borrowed)[:, 1:]], axis=1)
    mixed[:, _PIDGIN] = np.where(own[:, _PIDGIN] > 0, own[:, _PIDGIN], ENGLISH_SHARE[PIDGIN] * english[:, 0])
    limits = np.array([[MOST_NATS_BY_LENGTH.get(len(word), MOST_NATS)] for word in words])
    best = mixed.max(axis=1, keepdims=True)
    scores = np.log(mixed / best + np.exp(-limits))

    # English is never far behind on a word that may be a place name (`ipoh`), or on one of its own short
    # forms (`im`, `da`), however common these are elsewhere.
    is_short_english = (english > 1.5e-5) & ((limits < MOST_NATS) | (best < 1e-4))
    behind = np.where(is_short_english, SHORT_FORM_NATS, np.where(best < 1e-4, RARE_WORD_NATS, MOST_NATS))
    # Pidgin has little but short words to show: `dey`, `na`, `wey`.
    is_pidgin = (own[:, _PIDGIN] > 1e-3) & (own[:, _PIDGIN] > 8 * english[:, 0])
    most = np.where(own[:, _PIDGIN] > 5e-3, 0.8, 0.5)  # `wan` is Singapore's English too.
    pidgin_lead = np.minimum(np.log(mixed[:, _PIDGIN] / english[:, 0]), most * limits[:, 0])
    scores[:, :1] = np.maximum(scores[:, :1], -behind)
    # A name is at home in any language.
    is_name = np.array([word in names for word in words]) & (np.log(english / best + 1e-9)[:, 0] > -NAME_NATS)
    scores[is_name] = np.where(scores[is_name, :1] > -0.1, np.maximum(scores[is_name], -0.5), 0)
    as_english = np.minimum(scores[:, _PIDGIN], scores[:, 0] + np.where(english[:, 0] > 1e-5, 0.5, 3))
    scores[:, _PIDGIN] = np.where(is_pidgin, scores[:, 0] + pidgin_lead, as_english)
    # However short a word is, it may tell the twins apart: `x`, `g`.
    twins = own[:, _TWINS] + borrowed[:, _TWINS] / 4
    apart = np.log(twins / twins.max(axis=1, keepdims=True))
    is_theirs = ~is_name & (scores[:, _TWINS].max(axis=1) > -1)
    lower = np.minimum(scores[:, _TWINS], np.maximum(apart, -RARE_WORD_NATS))
    scores[:, _TWINS] = np.where(is_theirs[:, None], lower, scores[:, _TWINS])
    # The frequencies and the regression err on different words, so each has half the say.
    twins = scores[:, _TWINS]
    lead = twins[:, 0] - twins[:, 1]
    fitted = np.array([_FITTED_NATS * odds.get(word, np.nan) for word in words])
    mean = np.where(is_theirs & ~np.isnan(fitted), (lead + fitted) / 2, lead)
    # Alone, an everyday word of both (`betul`) must not settle a short post.
    is_shared = own[:, _TWINS].min(axis=1) > _EVERYDAY
    lead = np.where(is_shared & (abs(mean) > abs(lead)), lead, mean)
    scores[:, _TWINS] = twins.max(axis=1, keepdims=True) + np.minimum(np.outer(lead, (1, -1)), 0)
    # What a corpus is about says nothing of a post's language.
    scores[[word in TOPICS for word in words]] = 0
    # A few thousand comments can't show that `tq` is Kannada rather than anybody's short form.
    is_tiny = np.array([len(word) < 3 for word in words])
    for place in map(LANGUAGES.index, ROMANIZED):
        scores[is_tiny, place] = np.minimum(scores[:, place], scores[:, 0] + 1)[is_tiny]
    return np.asarray(scores, np.float32)


def to_points(scores: Floats) -> NDArray[np.uint8]:
    points = np.round(POINTS_PER_NAT * (scores - scores.max(axis=1, keepdims=True)))
    return np.asarray(points - points.min(axis=1, keepdims=True), np.uint8)


def share_rows(points: NDArray[np.uint8], weights: Floats) -> NDArray[np.uint8]:
    """Moves each row to the nearest of the most used ones, as loading builds an integer for each row."""
    rows, row_of = np.unique(points, axis=0, return_inverse=True)
    kept = rows[np.argsort(-np.bincount(row_of, weights), kind="stable")[:WORD_ROWS]]

    def placed(scores: NDArray[np.uint8]) -> Floats:
        # What matters is how far a language is behind the best, and English matters most.
        behind = scores.max(axis=1, keepdims=True).astype(np.float32) - scores
        behind[:, 0] *= 3
        return np.asarray(np.column_stack([behind, 3 * np.diff(behind[:, _TWINS])]), np.float32)

    centres = placed(kept)
    sizes = (centres**2).sum(axis=1)
    nearest = [(sizes - 2 * part @ centres.T).argmin(axis=1) for part in np.array_split(placed(rows), 50)]
    return np.asarray(kept[np.concatenate(nearest)[row_of]], np.uint8)


def build_model(
    languages: dict[str, Language],
    names: set[str],
    affixes: AffixModel,
    readings: Mapping[str, str],
    odds: Mapping[str, float],
) -> Model:
    english = languages["en"].frequencies
    listed: set[str] = set()
    for tag, language in languages.items():
        native = {w: f for w, f in language.frequencies.items() if f >= english.get(w, 0)}
        listed.update(most_frequent(native, LISTED_WORDS.get(tag, LISTED_BY_DEFAULT)))
    # A few letters look foreign too easily, so even rare English words of that length are listed: `rekt`.
    listed.update(word for word, each in english.items() if len(word) < 6 and each > RAREST_SHORT_WORD)
    listed.update(
        word
        for word, nats in odds.items()
        if abs(nats) > _TELLING_NATS and any(word in languages[tag].frequencies for tag in TWINS)
    )
    words = sorted(listed)

    lists = [language.frequencies for language in languages.values()]
    own = np.array([[known.get(word, 0) for known in lists] for word in words], np.float32)
    highest = own.max(axis=1, keepdims=True)
    # A list lacks the words that are too rare for its corpus; the affixes say how likely this is one.
    rarest = np.array([min(known.values()) for known in lists], np.float32)
    rarest[_PIDGIN] = 0
    own += np.minimum(rarest, highest) * affixes.probabilities(words)
    by_word = share_rows(to_points(word_scores(words, own, names, odds)), highest[:, 0])
    weights = affixes.weights[:-1].copy()
    # That a word is not listed at all speaks for a language that the model lacks. Each word has one prefix.
    weights[[table == 0 for table, _ in affixes.features], -1] += 1
    by_affix = to_points(weights)
    rows, row_of = np.unique(np.concatenate([by_word, by_affix]), axis=0, return_inverse=True)
    keys = [(-1, word) for word in words] + affixes.features
    place_of = {key: place for place, key in enumerate(keys)}
    # A sure short form is judged by its reading, unless it is so short that another language has it too.
    place_of |= {
        (-1, word): place_of[-1, reading]
        for word in (*words, *readings)
        if (reading := readings.get(shorten_runs(word), "")) in listed
        and (
            word not in listed
            or (len(word) > 3 and english.get(word, 0) >= highest[place_of[-1, word], 0] / 20)
        )
    }

    def table(which: int) -> Table:
        places = {key: place for (kind, key), place in place_of.items() if kind == which}
        return Table("\n".join(places), row_of[list(places.values())].astype("<u2").tobytes())

    keys_of_words = Keys.of(spelled := [key for kind, key in place_of if kind == -1])
    word_rows = row_of[[place_of[-1, word] for word in sorted(spelled, key=keys_of_words.id_of)]]
    return Model(
        FORMAT,
        LANGUAGES,
        tuple(HEAD_STARTS.get(tag, 0) for tag in LANGUAGES),
        rows.tobytes(),
        Words(keys_of_words.stored.tobytes(), word_rows.astype("<u2").tobytes()),
        tuple(map(table, range(AFFIX_TABLES))),
    )


def sure_readings(tag: str) -> dict[str, str]:
    """The first word that each of a pack's sure short forms stands for."""
    return {
        word: form.readings[0].partition(" ")[0]
        for word, form in sorted(shipped_pack(tag).forms.items())
        if form.label == "fix" and len(form.readings) == 1 and not form.kept and " " not in word
    }


def train(data: Path) -> Model:
    languages, names, odds = read_languages(data, LANGUAGES)
    affixes = AffixModel(affix_samples(languages))
    kannada = languages[KANNADA].frequencies
    taken = set[str]().union(*(language.frequencies for language in languages.values()))
    kannada |= {word: each for word, each in respelled(kannada).items() if word not in taken}
    of_twins = {word: to for tag in TWINS for word, to in sure_readings(tag).items() if len(word) > 3}
    english = languages[ENGLISH].frequencies
    readings = {
        word: to for word, to in of_twins.items() if word not in english and english.get(to, 0) < _EVERYDAY
    }
    return build_model(languages, names, affixes, readings | sure_readings(ENGLISH), odds)
