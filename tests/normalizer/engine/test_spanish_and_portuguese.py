import pytest

from unslang import Normalizer, Options
from unslang.engine import planners


@pytest.mark.parametrize(
    ("text", "lang", "normalized"),
    [
        ("q onda xq no vienes tmb", "es", "que onda porque no vienes también"),
        ("xq no vienes?", "es", "por qué no vienes?"),
        ("¿q haces mñn?", "es", "¿qué haces mañana?"),
        ("te veo x la tarde, no t olvides", "es", "te veo por la tarde, no te olvides"),
        ("creo q no voy a poder ir", "es", "creo que no voy a poder ir"),
        ("Kiero verte muuucho, holaa", "es", "Quiero verte mucho, hola"),
        ("vc ta bem? tbm n sei pq", "pt", "você tá bem? também não sei porque"),
        ("pq vc n vem hj?", "pt", "por que você não vem hoje?"),
        ("que lindooo, ADOREIII isso aqui", "pt", "que lindo, ADOREI isso aqui"),
    ],
)
def test_short_forms_and_elongations_are_resolved(normalizer, text, lang, normalized):
    result = normalizer.normalize(text)
    assert (result.lang, result.normalized) == (lang, normalized)


@pytest.mark.parametrize(
    ("lang", "word", "meant"),
    [
        *[("es", "publico", "publico"), ("es", "esta", "esta"), ("es", "ano", "ano"), ("pt", "pais", "pais")],
        *[("pt", "sabia", "sabia"), ("es", "informacion", "información"), ("es", "pequeno", "pequeño")],
        *[("pt", "eleicao", "eleição"), ("pt", "noçao", "noção")],
    ],
)
def test_an_accent_is_restored_only_where_no_word_lacks_it(lang, word, meant):
    result = Normalizer(Options(lang=lang)).normalize(word)
    assert result.normalized == meant
    assert [edit.rule for edit in result.edits] == ["accent"] * (word != meant)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("es", "jajajaja jejeje jajsjaj xdd"),
        ("es", "vos tenés que venir che, qué chévere, no manches wey"),
        ("es", "dámelo ahorita, mi chiquitita guapísima"),
        ("pt", "kkkk kkkkkkkkk rsrsrs hahaha ksksks"),
        ("pt", "oxe, tá massa pra caramba, uai"),
        ("pt", "a equipa fez um óptimo projecto, de facto"),
        ("pt", "meu amorzinho lindíssimo"),
    ],
)
def test_laughter_regional_forms_and_derived_words_stay_out_of_edits_and_the_queue(lang, text):
    result = Normalizer(Options(lang=lang)).normalize(text)
    assert (result.normalized, result.unknown) == (text, [])


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("es", "mide 5 m y cuesta 20 k"),
        ("pt", "um disco de 2 tb na rua das flores, n 12"),
        ("pt", "falta vitamina p no plano n"),
        ("es", "la letra 'q' es rara"),
        ("es", "necesito vitamina d para el invierno"),
        ("es", "los rayos x no mienten"),
        ("es", "boicotearán"),
        ("pt", "Maluma chegou"),
    ],
)
def test_units_quoted_letters_names_and_rare_words_stay(lang, text):
    assert Normalizer(Options(lang=lang)).normalize(text).normalized == text


@pytest.mark.parametrize("text", ["no entiendo nada de este zorpfex", "não entendi nada desse zorpfex"])
def test_an_unknown_word_is_reported(normalizer, text):
    assert normalizer.normalize(text).unknown == ["zorpfex"]


def test_a_pack_is_not_loaded_before_its_first_post(monkeypatch):
    loaded, load = [], planners.shipped_pack
    monkeypatch.setattr(planners, "shipped_pack", lambda lang: loaded.append(lang) or load(lang))
    normalizer = Normalizer()
    normalizer.normalize("u r gr8")
    assert loaded == ["en"]
    normalizer.normalize("no se q hacer con mi vida")
    assert loaded == ["en", "es"]


@pytest.mark.parametrize("lang", ["es", "pt", "id"])
def test_the_longest_laugh_is_left_alone(lang):
    """Matched whole, its pattern would backtrack for hours."""
    text = "k" * 150_000 + "zz!"
    assert Normalizer(Options(lang=lang)).normalize(text).normalized == text
