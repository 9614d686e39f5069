"""Rules that tell a name from a short form by its capitals."""

from unslang.casing import CAPITAL, TITLE, UPPER
from unslang.lexicon import ZIPF_STEPS
from unslang.pack import Pack
from unslang.reading.sites import Site
from unslang.spelling import shorten_runs
from unslang.words import NAME_SHARE, OFTEN_A_NAME, STANDARD, Word


def is_within_a_sentence(text: str, start: int, word: Word) -> bool:
    """There, a capital on a word that nobody listed marks a name, unless the word is drawn out."""
    return (
        start > 1
        and text[start - 2] not in ".!?"
        and not text[start - 2].isspace()
        and (len(word.key) < 5 or shorten_runs(word.key) == word.key)
    )


def is_a_name(pack: Pack, site: Site) -> bool:
    """Whether capitals turn a short form into a name or an initialism: `Lil Wayne`, `300 BC`.

    The corpus has too few of these to teach the ranker, and touching a name is the worst kind of error.
    """
    word, table = site.word, pack.table
    if word.decided or pack.manifest.recases or not word.key.isalpha():
        return False
    row = table.ids.get(word.key, 0)
    if word.key in pack.manifest.conventions.name_particles and (
        site.right[1] in (TITLE, CAPITAL) or table.title_share[site.right[0]] > NAME_SHARE
    ):
        return True
    if site.shape == CAPITAL:
        # A word spelled out, l i k e  t h i s.
        return len(table.words[site.left[0]]) == len(table.words[site.right[0]]) == 1
    if site.shape == TITLE:
        share = table.title_share[row]
        if site.right[1] == TITLE and not (site.opens_sentence and 0 < share < 2 * OFTEN_A_NAME):
            return (
                share > OFTEN_A_NAME
                or not (share or word.settled)
                or (len(word.key) < 4 and not site.opens_sentence)
            )
        return share > 2 * OFTEN_A_NAME and not site.opens_sentence
    if word.settled and word.settled.rule == "acronym":
        return (
            site.shape == UPPER and (word.status is STANDARD or len(word.key) == 2) and not site.amid_capitals
        )
    if site.shape != UPPER or len(word.key) > 3 or site.amid_capitals:
        return False
    return (
        len(word.key) == 2
        or not word.settled
        or table.standing[row] > 0
        or table.upper_share[row] > 2 * OFTEN_A_NAME
        or table.post_frequency[row] < 4 * ZIPF_STEPS
    )
