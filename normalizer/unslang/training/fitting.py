"""Fits boosted trees with LightGBM, and converts them to the form that `Ranker` reads."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from unslang.pack.columns import BASIC_FEATURES
from unslang.pack.ranker import LEAVES, SCALE, Ranker
from unslang.training.calibration import Line
from unslang.training.examples import Examples
from unslang.training.fitting_network import fit_network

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
    "fit_gain", "least_gain", "pairs_gain", "fit_lag", "to_lift", "to_least_lift", "lift_gain",
    "left_lift_gain", "right_lift_gain", "least_lift_gain", "name_gain", "odds_in_context",
    "channel_in_context", "context_lag", "usage_here", "usage_lag", "informality", "informal_words", "rarity",
)  # fmt: skip
_FALLING = (
    "kept", "kept_share", "edit_cost", "worst_edit", "left_pairs", "right_pairs", "left_fit", "right_fit",
    "own_lift", "name_lift", "edited", "edited_capitalized",
)  # fmt: skip


def fit(batches: Sequence[tuple[Examples, float]], features: Sequence[str]) -> Ranker:
    """Each batch comes with the weight of its rows. The ranker sees only their first columns, `features`."""
    rows = np.concatenate([batch.rows[:, : len(features)] for batch, _ in batches])
    right = np.concatenate([batch.right for batch, _ in batches])
    weights = np.concatenate([batch.weights * weight / 2 for batch, weight in batches])
    data = lightgbm.Dataset(rows.astype(np.float32), right.astype(np.float32), weight=weights)
    parameters = PARAMETERS | {"monotone_constraints": [(n in _RISING) - (n in _FALLING) for n in features]}
    has_context = len(features) > len(BASIC_FEATURES)
    if has_context:
        parameters["learning_rate"] *= 2  # There are ten times the examples to fit.
    booster = lightgbm.train(parameters, data, TREES)
    trees = to_ranker([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], len(features))
    return Ranker(
        trees.bins, trees.masks, trees.leaves, fit_network(rows, right, weights) if has_context else ()
    )


def with_line(ranker: Ranker, line: Line) -> Ranker:
    """The line is folded into the weights, so that serving takes no further step."""

    def mapped(weights: NDArray[np.int32]) -> NDArray[np.int32]:
        # Every score has one value of the last row in it: the last tree's leaf, or the network's bias.
        values = weights * line.slope
        values[-1] += line.offset * SCALE
        rounded: NDArray[np.int32] = np.rint(values).astype(np.int32)
        return rounded

    layers = [*ranker.layers[:-1], *map(mapped, ranker.layers[-1:])]
    return Ranker(ranker.bins, ranker.masks, mapped(ranker.leaves), layers)


def to_ranker(trees: Sequence[dict[str, Any]], features: int) -> Ranker:
    masks = np.full((features, 256, len(trees)), 0xFFFF, np.uint16)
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
    return Ranker(bins.reshape(-1, 256).astype(np.uint16), distinct, leaves)
