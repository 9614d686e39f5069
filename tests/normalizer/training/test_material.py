import pytest

from unslang.pack.lexicon import Form
from unslang.pack.storage import shipped_pack
from unslang.training.corpora import is_held_out
from unslang.training.doubts import beyond_dispute
from unslang.training.langid.twins import sort_posts
from unslang.training.material import Material
from unslang.training.recipe import read_recipe


@pytest.fixture
def material(tmp_path):
    def read(recipe, **files):
        for name, text in {"recipe_toml": recipe, **files}.items():
            (tmp_path / name.replace("_", ".")).write_text(text, "utf-8")
        return Material(read_recipe(tmp_path / "recipe.toml", tmp_path), {})

    return read


def test_a_siblings_word_is_not_respelled_but_its_short_forms_are_shared(material):
    found = material(
        'lang = "ms"\nlabels = ["ms.tsv"]\nsibling = "id.toml"',
        ms_tsv="uang\tfix\twang\nkrn\tfix\tkerana\n",
        id_toml='lang = "id"\nlabels = ["id.tsv"]\nsibling = "recipe.toml"',
        id_tsv="uang\tword\npakai\tword\nkarena\tword\npake\tfix\tpakai\nkarna\tfix\tkarena\n",
    )
    assert found.labels == {"uang": Form("word"), "krn": Form("fix", ("kerana",))}
    assert found.borrowed_forms({"pakai": 2, "kerana": 2}) == {"pake": Form("fix", ("pakai",))}


def test_the_labelled_list_can_overrule_a_corpus(material):
    found = material(
        'lang = "qaa"\ncorpus = ["a.norm"]\nlabels = ["a.tsv"]\nlabels_decide = true',
        a_norm="ga\tenggak\nq\tq\nbanget\tsangat\nkaya\tkaya\nesq\tes_que\n(y)\tya\n",
        a_tsv="ga\tfix\ttidak\nq\tfix\tque\nbanget\tslang\nkaya\tmaybe\tkayak\n",
    )
    assert [to for _, to in found.posts[0]] == ["tidak", "que", None, "kaya", "es que", None]


def test_a_form_that_a_corpus_leaves_or_edited_text_has_is_disputed(material):
    found = material(
        'lang = "qaa"\ncorpus = ["a.norm"]\nlabels = ["a.tsv"]\ntext = ["raw.txt"]\nedited = ["good.txt"]\n'
        "labels_decide = true\nheeds_disputes = true",
        a_norm="b\tb\nb\tb\nc\tc\nc\tce\n",
        a_tsv="b\tfix\tbe\nc\tfix\tce\nbon\tmaybe\tbono\nton\tmaybe\ttono\n",
        raw_txt="ton ton ton bon",
        good_txt="bon bon ton ton",
    )
    assert found.conventions.disputed == {"b", "bon"}


def test_a_letter_that_posts_use_far_more_than_other_text_is_beyond_dispute():
    assert beyond_dispute(["q", "d", "m", "dia"], shipped_pack("es").table) == {"q"}


def test_a_siblings_word_is_never_a_sure_short_form(material):
    found = material(
        'lang = "id"\ncorpus = ["a.norm"]\nlabels = ["id.tsv"]\nsibling = "ms.toml"',
        a_norm="yg\tyang\n",
        id_tsv="batu\tfix\tbantu\nbntu\tfix\tbantu\n",
        ms_toml='lang = "ms"\nlabels = ["ms.tsv"]\nvocabulary = ["ms.txt"]',
        ms_tsv="batu\tmaybe\tbantu\n",
        ms_txt="batu\nbantu\n",
    )
    assert [form.label for form in found.labels.values()] == ["maybe", "fix"]


def test_a_held_out_fifth_is_not_read(material):
    words = [f"w{number}" for number in range(50)]
    corpus = "".join(f"{word}\t{word}\n\n" for word in words)
    found = material('lang = "qaa"\ncorpus = ["a.norm"]\nheld_out = ["a.norm"]', a_norm=corpus)
    assert [post[0][0] for post in found.posts] == [word for word in words if not is_held_out(word)] != words


def test_a_post_in_the_wrong_twins_corpus_is_moved():
    malay = {"kerana": 1e-2, "karena": 1e-5, "wang": 1e-2, "uang": 1e-5, "itu": 1e-2}
    indonesian = {"kerana": 1e-5, "karena": 1e-2, "wang": 1e-5, "uang": 1e-2, "itu": 1e-2}
    posts = [["kerana wang", "karena uang", "itu"], ["uang itu"]]
    assert sort_posts(posts, [malay, indonesian]) == (["kerana wang", "itu"], ["karena uang", "uang itu"])
