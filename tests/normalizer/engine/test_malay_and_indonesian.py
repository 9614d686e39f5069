import json
from pathlib import Path

import pytest

from unslang import Dictionary, Normalizer, Options
from unslang.edits import apply_edits

CASES = [*map(json.loads, Path(__file__).with_name("languages.jsonl").read_text("utf-8").splitlines())]


@pytest.fixture(scope="module", params=["ms", "id"])
def either(request):
    return Normalizer(Options(lang=request.param))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_reported_cases(normalizer, case):
    assert normalizer.normalize(case["text"]).normalized in case["right"]


@pytest.mark.parametrize(
    "text",
    [
        "karena uang itu mau dipakai dokter kemarin",
        "kerana wang itu mahu dipakai doktor kelmarin",
        "dia berfikir bahawa projek isterinya sihat",
        "dia berpikir bahwa proyek istrinya sehat",
    ],
)
def test_a_standard_word_of_either_language_is_never_respelled(either, text):
    result = either.normalize(text)
    assert (result.normalized, result.unknown) == (text, [])


def test_a_short_form_in_capitals_before_a_name_is_part_of_it(either):
    assert (
        either.normalize("kuliah di UTK Knoxville utk belajar").normalized
        == "kuliah di UTK Knoxville untuk belajar"
    )


def test_in_doubt_only_the_edits_of_both_packs_are_made(normalizer):
    text = "tp yg ini betul"
    by_pack = [Normalizer(Options(lang=lang)).normalize(text).normalized for lang in ("ms", "id")]
    assert by_pack == ["tetapi yang ini betul", "tapi yang ini betul"]
    result = normalizer.normalize(text)
    assert (result.normalized, result.unknown) == ("tp yang ini betul", [])
    assert normalizer.normalize_many([text, "u r gr8"] * 400)[::2] == [result] * 400


def test_there_is_no_doubt_where_only_one_of_them_is_allowed():
    assert (
        Normalizer(Options(languages=("en", "ms"))).normalize("tp yg ini betul").normalized
        == "tetapi yang ini betul"
    )


def test_the_operators_entry_needs_no_agreement(normalizer):
    lang = normalizer.normalize("tp yg ini betul").lang
    decided = normalizer.with_dictionary(Dictionary({lang: Dictionary.of({"tp": "namun"}).entries["*"]}))
    assert decided.normalize("tp yg ini betul").normalized == "namun yang ini betul"


@pytest.mark.parametrize(
    "text",
    [
        *["campur 20 g gula", "jalan 5 km lagi", "tebalnya 3 cm", "jumpa dr. rina", "jumpa dr ahmad"],
        *["rumahnya di jalan raya km 12", "lebarnya dalam cm 40"],
        *["tanah 100 meter2", "luasnya 90 meter²", "rumus xy² ini", "pangkat ² saja"],
        *["kurang vitamin d dan k", "tulis huruf y besar"],
        *["bom itu diledakkan", "mereka dicemoohkan", "surat itu terselipkan", "tengok kevin de bruyne"],
    ],
)
def test_units_titles_names_and_derived_words_stay(either, text):
    assert either.normalize(text).normalized == text


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *[
            ("buku2", "buku-buku"),
            ("org2", "orang-orang"),
            ("org-org", "orang-orang"),
            ("kata2nya", "kata-katanya"),
        ],
        *[("berhari2", "berhari-hari"), ("dikejar2", "dikejar-kejar"), ("tersenyum2", "tersenyum-senyum")],
        *[
            ("berubah2", "berubah-ubah"),
            ("memukul2", "memukul-mukul"),
            ("mengira2", "mengira-ngira"),
            ("membaca2", "membaca-baca"),
        ],
        *[("sebaik2nya", "sebaik-baiknya"), ("kemerah2an", "kemerah-merahan"), ("jangan2", "jangan-jangan")],
        *[("sekolah2", "sekolah-sekolah"), ("berita2", "berita-berita"), ("pemain2", "pemain-pemain")],
        *[("berbisik2", "berbisik-bisik"), ("menggeleng2", "menggeleng-geleng")],
        *[("anak²", "anak-anak"), ("org²nya", "orang-orangnya"), ("kataÂ²", "kata-kata"), ("km²", "km²")],
        *[("dgnnya", "dengannya"), ("rmhku", "rumahku"), ("ps2", "ps2"), ("km2", "km2")],
    ],
)
def test_a_doubled_word_repeats_its_stem_and_a_short_form_keeps_its_clitic(either, written, meant):
    assert either.normalize(f"ada {written} lagi").normalized == f"ada {meant} lagi"


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("rupa nya dia", "rupanya dia"),
        ("Harga nya, mahal", "Harganya, mahal"),
        ("HARGA NYA MAHAL", "HARGANYA MAHAL"),
        ("rmh nya besar", "rumahnya besar"),
        ("dia jejak kan kaki", "dia jejakkan kaki"),
        ("kita di uji lagi", "kita diuji lagi"),
        ("sudah\ndi uji, harga nya naik", "sudah\ndiuji, harganya naik"),
        ("sudah di berikan", "sudah diberikan"),
    ],
)
def test_an_affix_that_was_written_apart_is_joined(either, text, normalized):
    result = either.normalize(text)
    assert result.normalized == normalized == apply_edits(text, result.edits)


@pytest.mark.parametrize(
    "text",
    [
        *["di rumah", "di laut", "di dalam", "di tingkat dua", "di dunia", "di Uji", "kepada Nya"],
        *["benar kan dia", "cantik kan dia", "sudah letak kan?", "#harga nya", "harga\nnya"],
    ],
)
def test_a_preposition_or_a_question_tag_is_not_joined(either, text):
    assert either.normalize(text).normalized == text


@pytest.mark.parametrize(
    "root", ["upah", "sewa", "pupuk", "kunci", "gunting", "cat", "paku", "pagar", "sapu"]
)
def test_a_passive_is_not_split_though_its_root_is_also_a_noun(either, root):
    text = f"semuanya sudah di{root} kemarin"
    assert either.normalize(text).normalized == text


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("ayahnya guru smp di kota", "ayahnya guru smp di kota"),
        ("yg masih smp jgn ikut", "yang masih smp jangan ikut"),
        ("dia dpt sp dari kantor", "dia dapat sp dari kantor"),
        ("anaknya sudah tk", "anaknya sudah tk"),
        ("sy tunggu smp bsk", "saya tunggu sampai besok"),
    ],
)
def test_a_short_form_that_is_also_an_initialism_needs_its_post_to_bear_it_out(text, normalized):
    assert Normalizer(Options(lang="id")).normalize(text).normalized == normalized


def test_nothing_is_joined_to_a_term_or_above_the_threshold(either):
    assert either.with_dictionary(Dictionary.of(terms=["rupa"])).normalize("rupa nya").edits == []
    assert Normalizer(Options(lang=either.options.lang, threshold=0.95)).normalize("rupa nya").edits == []


@pytest.mark.parametrize("lang", ["ms", "id", "es", "pt"])
def test_a_run_of_one_letter_is_no_short_form(lang):
    text = "zzzzz xxxx gggg dddd"
    assert Normalizer(Options(lang=lang)).normalize(text).normalized == text
