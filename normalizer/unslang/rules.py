"""The names that an edit's `rule` can have. docs/edits.md and docs/disguises.md give an example of each."""

SHORT_FORM = "short-form"
ELONGATION = "elongation"
APOSTROPHE = "apostrophe"
SPELLING = "spelling"
OMISSION = "omission"
TRUNCATION = "truncation"
SOUND = "sound"
SPLIT = "split"
MERGE = "merge"
PATTERN = "pattern"
CASE = "case"
STYLED = "styled"
LOOK_ALIKE = "look-alike"
ACCENT = "accent"
LEET = "leet"
STARRED = "starred"
SPACED = "spaced"
CONTRACTION = "contraction"
DICTIONARY = "dictionary"
ACRONYM = "acronym"
HTML = "html"
CURLY_APOSTROPHE = "curly-apostrophe"
MOJIBAKE = "mojibake"
INVISIBLE = "invisible"
SURROGATE = "surrogate"
HASHTAG = "hashtag"
EMOJI = "emoji"
MASK = "mask"
STRIP = "strip"

OF_ENCODING = (HTML, CURLY_APOSTROPHE, MOJIBAKE, INVISIBLE, SURROGATE)
"""These change how a character is written, and no word's spelling."""

REASONS = {
    SHORT_FORM: "The pack knows this short form, and it fits here.",
    ELONGATION: "Letters were repeated for emphasis.",
    APOSTROPHE: "An apostrophe was missing.",
    SPELLING: "It is a slip away from a standard word.",
    OMISSION: "Letters were left out.",
    TRUNCATION: "The word was cut short.",
    SOUND: "It was spelled as it sounds.",
    SPLIT: "Words were run together.",
    MERGE: "One word was written as several.",
    PATTERN: "It follows one of this language's ways to shorten words, such as a 2 for a repeat.",
    CASE: "The pack's corpus writes it in another letter case.",
    STYLED: "It was written in styled letters.",
    LOOK_ALIKE: "It had letters of another alphabet that look the same.",
    ACCENT: "It had a stray accent, or lacked one.",
    LEET: "Digits or signs stood for letters.",
    STARRED: "Letters were starred out.",
    SPACED: "Its letters were set apart.",
    CONTRACTION: "A contraction was broken apart.",
    DICTIONARY: "Your dictionary says so.",
    ACRONYM: "The settings spell acronyms out.",
    HTML: "An HTML escape is undone.",
    CURLY_APOSTROPHE: "A curly apostrophe is straightened.",
    MOJIBAKE: "It had been decoded in the wrong encoding.",
    INVISIBLE: "It held an invisible character.",
    SURROGATE: "The settings replace half an emoji.",
    HASHTAG: "The settings write a hashtag as its words.",
    EMOJI: "The settings write an emoji as its name.",
    MASK: "The settings put a placeholder for its kind.",
    STRIP: "The settings remove its kind.",
}
"""Why an edit of each rule was made, for a reader who doesn't know the rules."""
