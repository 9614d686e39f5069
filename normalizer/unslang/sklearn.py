"""A scikit-learn transformer from texts to texts."""

from pathlib import Path
from typing import Any, Self

import numpy as np

from unslang.errors import OptionError, needs_extra
from unslang.normalizer import Normalizer
from unslang.rows import BATCH_ROWS, Errors, bad_values, checked_fields, normalize_rows, report
from unslang.text_settings import NormalizerSettings, build_normalizer, load_normalizer

with needs_extra("sklearn", "support for scikit-learn"):
    from sklearn.base import BaseEstimator, TransformerMixin


# `set_output` would wrap the texts in a table, whose column names a vectorizer then takes for the texts.
class TextNormalizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """Normalizes each text, and leaves a missing one as None. It learns nothing, so `fit` is optional.

    Give it a `normalizer`, or else settings, which a grid search can vary: `config` is the worker's file,
    and the others overrule that. `fit` reads the files, so a saved model holds their dictionary.
    """

    def __init__(
        self,
        normalizer: Normalizer | None = None,
        *,
        config: str | Path | None = None,
        preset: str | None = None,
        lang: str | None = None,
        threshold: float | None = None,
        expand_acronyms: bool | None = None,
        errors: Errors = "raise",
    ) -> None:
        self.normalizer = normalizer
        self.config = config
        self.preset = preset
        self.lang = lang
        self.threshold = threshold
        self.expand_acronyms = expand_acronyms
        self.errors = errors

    def fit(self, X: Any, y: Any = None) -> Self:
        self.normalizer_ = self._make_normalizer()
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self.fit(X).transform(X)

    def transform(self, X: Any) -> Any:
        """A list for a sequence of texts, and an array of the same shape for a table of them."""
        if isinstance(X, str | bytes):
            raise ValueError("TextNormalizer takes several texts, not one; put it in a list")
        normalizer = getattr(self, "normalizer_", None) or self._make_normalizer()
        if len(getattr(X, "shape", ())) != 2:
            return self._normalize(normalizer, X.to_pylist() if hasattr(X, "to_pylist") else list(X), "X")
        table = np.array(np.asarray(X), dtype=object)
        for number, column in enumerate(table.T):
            column[:] = self._normalize(normalizer, column.tolist(), f"column {number} of X")
        return table

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.asarray(["x0"] if input_features is None else input_features, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False  # To scikit-learn, that means one of numbers.
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _normalize(self, normalizer: Normalizer, texts: list[Any], where: str) -> list[str | None]:
        fields = checked_fields(["normalized"], self.errors)
        report(bad_values(texts), where, self.errors)
        batches = (texts[start : start + BATCH_ROWS] for start in range(0, len(texts), BATCH_ROWS))
        return [text for batch in batches for text in normalize_rows(normalizer, batch, None, fields)[0]]

    def _make_normalizer(self) -> Normalizer:
        names = ("config", "preset", "lang", "threshold", "expand_acronyms")
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        if self.normalizer is None:
            return load_normalizer(**given) if self.config else build_normalizer(NormalizerSettings(**given))
        if not isinstance(self.normalizer, Normalizer):
            raise OptionError("the first argument is a Normalizer; give a file of settings as config=")
        if given:
            raise OptionError(f"a normalizer has its settings already; give either it or {', '.join(given)}")
        return self.normalizer
