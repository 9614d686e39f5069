"""Fits boosted trees with LightGBM, and converts them to the form that `Ranker` reads."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from unslang.pack.columns import FEATURES
from unslang.pack.ranker import LEAVES, SCALE, Ranker
from unslang.training.examples import Examples

TREES = 256
PARAMETERS: dict[str, Any] = {
    "objective": "binary",
    "num_leaves": LEAVES,
    "learning_rate": 0.075,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.4,
    "lambda_l2": 3.0,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbosity": -1,
}
# What must never count against a candidate, or for it. With a few thousand labelled changes the trees
# would otherwise learn accidents of the corpus.
_RISING = (
    "pair_count", "pair_share", "label_rank", "channel", "channel_lag", "odds", "odds_here", "to_left_pairs",
    "to_right_pairs", "inner_fit", "to_left_fit", "to_right_fit", "to_cluster_fit", "to_fit", "cluster_gain",
    "fit_gain", "least_gain", "pairs_gain", "fit_lag",
)  # fmt: skip
_FALLING = (
    "kept", "kept_share", "edit_cost", "worst_edit", "left_pairs", "right_pairs", "left_fit", "right_fit",
)  # fmt: skip


def fit(batches: Sequence[tuple[Examples, float]]) -> Ranker:
    """Each batch comes with the weight of its rows."""
    data = lightgbm.Dataset(
        np.concatenate([batch.rows for batch, _ in batches]).astype(np.float32),
        np.concatenate([batch.right for batch, _ in batches]).astype(np.float32),
        weight=np.concatenate([np.full(len(batch.rows), weight / 2) for batch, weight in batches]),
    )
    directions = [(name in _RISING) - (name in _FALLING) for name in FEATURES]
    booster = lightgbm.train(PARAMETERS | {"monotone_constraints": directions}, data, TREES)
    return to_ranker([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]])


def to_ranker(trees: Sequence[dict[str, Any]]) -> Ranker:
    masks = np.full((len(FEATURES), 256, len(trees)), 0xFFFF, np.uint16)
    leaves = np.zeros((len(trees), LEAVES), np.int32)

    def visit(tree: int, node: dict[str, Any], first_leaf: int) -> int:
        if "leaf_value" in node:
            leaves[tree, first_leaf] = round(node["leaf_value"] * SCALE)
            return first_leaf + 1
        middle = visit(tree, node["left_child"], first_leaf)
        # A value above the threshold rules out every leaf on the left.
        masks[node["split_feature"], int(node["threshold"]) + 1 :, tree] &= 0xFFFF ^ (
            (1 << middle) - (1 << first_leaf)
        )
        return visit(tree, node["right_child"], middle)

    for number, root in enumerate(trees):
        visit(number, root, 0)
    return _compact(masks, leaves)


def _compact(masks: NDArray[np.uint16], leaves: NDArray[np.int32]) -> Ranker:
    """Most values of a feature share their masks."""
    distinct, bins = np.unique(masks.reshape(-1, len(leaves)), axis=0, return_inverse=True)
    return Ranker(bins.reshape(len(FEATURES), 256).astype(np.uint16), distinct, leaves)
