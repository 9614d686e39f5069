"""What a pack says of itself, in pack.json."""

from functools import cached_property

from msgspec import Struct

FORMAT = 2
"""Format 1, which still opens, has no context model, and is not held to the rules of `engine.safety`."""


class Pattern(Struct, frozen=True, forbid_unknown_fields=True):
    """A productive way of shortening words: where `find` matches, `replace` may restore the word.

    In `replace`, a space or hyphen separates words, and `+` parts that are then written as one word.
    """

    find: str
    replace: str
    sure: bool = False
    """If this gives standard words, they are the replacement, with no ranking."""


def _parts(text: str) -> list[str]:
    return text.replace("-", " ").replace("'", " ").split()


class Affixes(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """For a language that doubles words and writes its affixes apart, as Malay and Indonesian do."""

    undoubled: list[Pattern] = []
    """Prefixes that a doubled word has only once. `replace` leaves the root, and a group is said twice."""
    after_doubling: tuple[str, ...] = ()
    """Endings that may follow the `2` of a doubled word."""
    loose_clitics: tuple[str, ...] = ()
    """Written apart, these join any word before them."""
    loose_suffixes: tuple[str, ...] = ()
    loose_prefixes: tuple[str, ...] = ()
    """These are words too, and join only a verb."""
    before_a_tag: frozenset[str] = frozenset()
    """Words after which a loose suffix is a question tag, though they can take the suffix."""
    active: list[Pattern] = []
    """Ways to make a verb's active form, whose frequency shows that it is a verb."""


class Mixing(Struct, frozen=True, forbid_unknown_fields=True):
    """For posts that switch into English. Their loose clitics stay apart, and repeated words are joined."""

    readings: dict[str, str]
    """What slang becomes in these posts alone. A word that is its own reading stays."""
    english: frozenset[str] = frozenset()
    """The words that mark such a post. The trainer finds them."""


class Conventions(Struct, frozen=True, dict=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a pack's author states about the language."""

    sounds: dict[str, list[str]] = {}
    """Digits and letters that are written for their sound: `8` for `ate`."""
    patterns: list[Pattern] = []
    clitics: tuple[str, ...] = ()
    """Endings that leave a standard word standard, and a name a name."""
    name_particles: frozenset[str] = frozenset()
    """Short forms that are also parts of names (`da Vinci`), and stay before one."""
    never_write: frozenset[str] = frozenset()
    """Slurs: no replacement holds one."""
    swear_words: frozenset[str] = frozenset()
    """No standard word becomes one, and no acronym for one is spelled out unasked."""
    negations: tuple[str, ...] = ()
    """Words that negate; and, after a hyphen, endings that do: `-n't`."""
    number_words: tuple[str, ...] = ()
    """Those for 2 to 9, whose contexts show where a digit is a number."""
    keyboard: tuple[str, ...] = ()
    """The rows of letters."""
    derivations: list[Pattern] = []
    """The recipe's, for the words that no text had."""
    affixes: Affixes | None = None
    mixing: Mixing | None = None
    """Only beside `affixes`."""
    laughter: str = ""
    """A regular expression for whole words that have no standard length, and stay: `kkkk`."""
    restores_accents: bool = False
    """Whether what is no word without its accents gets them back."""
    units: frozenset[str] = frozenset()
    """Short forms that stay beside a number: `20 g`, `km 12`."""
    titles: frozenset[str] = frozenset()
    """Short forms that stay before a full stop or a name: `dr. rina`."""
    before_letters: frozenset[str] = frozenset()
    """Words after which a lone letter is a label: `vitamin d`."""
    initialisms: frozenset[str] = frozenset()
    """Short forms that posts also write in capitals, as `sma` is for `SMA`. The trainer finds them."""
    disputed: frozenset[str] = frozenset()
    """Short forms that the list mends and the corpus or edited text leaves. The trainer finds them."""
    in_questions: dict[str, str] = {}
    """Readings that are spelt otherwise where they open a question: `porque` is then `por qué`."""
    least_for_guesses: dict[str, float] = {}
    """By rule, the confidence that an edit needs if no list has the word. Above 1, it is never made."""

    def allows(self, replacement: str) -> bool:
        return self.never_write.isdisjoint(_parts(replacement))

    def swears(self, text: str) -> bool:
        return not self.swear_words.isdisjoint(_parts(text))

    def negates(self, text: str) -> bool:
        words, endings = self._negations
        return any(map(self.negates, text.split())) if " " in text else text in words or text[-3:] in endings

    @cached_property
    def _negations(self) -> tuple[frozenset[str], frozenset[str]]:
        return frozenset(self.negations), frozenset(each[1:] for each in self.negations if each[0] == "-")


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    lang: str
    version: str = ""
    threshold: float = 0.5
    alphabet: str = ""
    """A word with any other letter is foreign."""
    open_vocabulary: bool = False
    """The vocabulary was inferred from frequencies, so its words may need fixing too."""
    recases: bool = False
    """The corpus mends letter case, so replacements choose their own and don't carry the word's."""
    conventions: Conventions = Conventions()
