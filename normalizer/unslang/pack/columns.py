"""The order of a stored ranker's features. The engine gives each value by name."""

ZERO = 128
"""Every feature is a byte, and one that may be negative has this added."""

WORD_FEATURES = (
    "label", "kept", "changed", "kept_share", "standing", "frequency", "post_frequency", "post_excess",
    "title_share", "upper_share", "length", "vowels", "consonants", "vowel_run", "consonant_run",
    "repeats", "long_repeats", "ends_repeated", "digits", "letter_cost", "candidates", "ending_title_share",
)  # fmt: skip
CANDIDATE_FEATURES = (
    "pair_count", "pair_share", "label_rank", "by_elongation", "by_variant", "by_pattern", "by_affix",
    "by_sound", "by_omission", "by_spelling", "by_truncation", "by_split",
    "to_standing", "to_frequency", "to_post_frequency", "to_gain", "to_title_share", "to_words", "to_length",
    "same_cluster", "distance", "squeezed_distance", "sound_distance", "prefix", "suffix", "subsequence",
    "letters_lost", "growth", "edit_cost", "worst_edit", "channel", "channel_lag", "odds", "to_case",
)  # fmt: skip
CONTEXT_FEATURES = (
    "shape", "post_case", "post_oov", "left_shape", "right_shape", "left_marker", "right_marker",
    "left_pairs", "right_pairs", "to_left_pairs", "to_right_pairs", "inner_pairs",
    "inner_fit", "left_fit", "right_fit", "to_left_fit", "to_right_fit", "to_cluster_fit", "to_fit",
    "cluster_gain", "fit_gain", "pairs_gain", "fit_lag", "odds_here", "least_gain", "keeps_case",
)  # fmt: skip
BASIC_FEATURES = WORD_FEATURES + CANDIDATE_FEATURES + CONTEXT_FEATURES
"""All that a pack without a context model has."""

PROSE_FEATURES = (
    "edited", "edited_capitalized", "unedited", "unedited_capitalized", "general", "unedited_excess",
    "stem_edited", "rarity", "slip", "usage", "usage_count",
)  # fmt: skip
MODEL_FEATURES = (
    "own_lift", "name_lift", "to_lift", "to_least_lift", "lift_gain", "left_lift_gain", "right_lift_gain",
    "least_lift_gain", "name_gain", "odds_in_context", "channel_in_context", "context_lag", "usage_here",
    "usage_lag", "informality", "informal_words", "left_title_share", "right_title_share", "in_context",
)  # fmt: skip
FEATURES = BASIC_FEATURES + PROSE_FEATURES + MODEL_FEATURES
COLUMNS = {name: place for place, name in enumerate(FEATURES)}
