"""What a pack learns from a corpus alone, with no raw text and no list of words."""

import pytest

from unslang.engine.generator import Generator
from unslang.training.material import Material
from unslang.training.recipe import Recipe
from unslang.training.trainer import Trainer

POST = "marta\tMarta\nkiere\tquiere\nuna\tuna\nventana\tventana\njajaja\tjajaja\njaja\tja\n\n"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus") / "posts.norm"
    corpus.write_text(POST * 20)
    material = Material(Recipe(lang="qaa", corpus=[str(corpus)]), {})
    return Trainer(material, lambda step: None).prepare(material.posts, ())


def test_the_corpus_stands_in_for_raw_text_to_teach_elongations(prepared):
    _, found = prepared
    assert sum(batch.right.sum() for kind, batch in found if kind == "elongated") >= 10


def test_laughter_may_be_cut_short_even_where_a_longer_laugh_is_a_word(prepared):
    pack, _ = prepared
    assert {"ja", "jajaja"} <= Generator(pack).generate(["jajajja"])["jajajja"].keys()
