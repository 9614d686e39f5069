import pytest

from unslang import Normalizer, Options
from unslang.errors import OptionError


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("je sais pas quoi faire ce soir, u y es allé ou pas", "fr"),
        ("bugün hava çok güzel ama ben evde oturuyorum ya", "tr"),
        ("ich bin heute im büro und da ist es kalt", "de"),
    ],
)
def test_a_language_without_a_pack_is_counted_but_neither_changed_nor_queued(normalizer, text, lang):
    result = normalizer.normalize(f"{text} &amp; @demo_acct")
    assert (result.lang, result.normalized) == (lang, f"{text} & @demo_acct")
    assert (result.unknown, result.oov, result.pack) == ([], 0, "")
    assert result.words == len(text.split())
    assert [entity.kind for entity in result.entities] == ["mention"]


def test_english_words_in_another_script_are_normalized(normalizer):
    result = normalizer.normalize("спасибо большое за помощь сегодня, thx flurgle")
    assert (result.lang, result.unknown) == ("ru", [])
    assert result.normalized == "спасибо большое за помощь сегодня, thanks flurgle"


@pytest.mark.parametrize("tag", ["EN", "en-US", "en_us", "en-Latn-GB"])
def test_a_language_may_be_named_in_any_case_and_with_a_region(tag):
    for options in (Options(lang=tag), Options(languages=(tag, "MS"))):
        result = Normalizer(options).normalize("u r gr8")
        assert (result.lang, result.normalized) == ("en", "you are great")


@pytest.mark.parametrize("options", [Options(lang="English"), Options(languages=("en", "malay"))])
def test_what_is_no_language_tag_is_refused(options):
    with pytest.raises(OptionError, match="is not a language tag"):
        Normalizer(options)


def test_a_language_can_be_forced():
    assert Normalizer(Options(lang="de")).normalize("u r gr8").normalized == "u r gr8"
    assert Normalizer(Options(lang="ms")).normalize("x").normalized == "tidak"


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("ak x tau", "aku tidak tahu"),
        ("hadiah ini dr kawan saya, cantik sgt", "hadiah ini dari kawan saya, cantik sangat"),
        ("smoge korang murah rzeki", "semoga korang murah rezeki"),
        ("kucing dah tidur bwhmeja td", "kucing sudah tidur bawah meja tadi"),
        ("budak2 itu xboleh bgn awal", "budak-budak itu tidak boleh bangun awal"),
        ("pokok2 itu xberbuah lagi", "pokok-pokok itu tidak berbuah lagi"),
        ("camne nak tidu", "macam mana nak tidur"),
        ("jangan msk ke dalam bilik", "jangan masuk ke dalam bilik"),
        ("kerajaan naikkan harga minyak msk", "kerajaan naikkan harga minyak masak"),
        ("terima kasih sbb jadi tourist guide kami", "terima kasih sebab jadi tourist guide kami"),
    ],
)
def test_malay_short_forms_are_resolved(normalizer, text, normalized):
    result = normalizer.normalize(text)
    assert (result.lang, result.normalized) == ("ms", normalized)


def test_indonesian_short_forms_are_resolved(normalizer):
    result = normalizer.normalize("kalo udh selesai, bisa dikirim skrg gak")
    assert (result.lang, result.normalized) == ("id", "kalau sudah selesai, bisa dikirim sekarang tidak")
