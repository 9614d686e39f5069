"""What each kind of token takes in, and what it leaves to its neighbours."""

import pytest

from unslang_filters import tokenize

WHOLE = {
    "word": "u don't rock'n'roll U-turn café Zürich İstanbul cafe\N{COMBINING ACUTE ACCENT} "
    "xxx Xmas w/ w/o b/c "
    "gr8 GR8 gr888 b4 B4 2moro 2day 4ever 4u cul8r w84m l8r n00b sum1 sum1's ne1 hari2 anak2nya gr8-ish",
    "script": "Спасибо 今天天气很好 شكرا बहुत ಕನ್ನಡ తెలుగు می\N{ZERO WIDTH NON-JOINER}خواهم "
    "h\N{CYRILLIC SMALL LETTER YA}re",
    "mention": "@u_r_gr8 @12345 @_O ＠name @josé @ana@mastodon.example @ana.b@social.example.org "
    "@ana.bsky.social @example.com",
    "hashtag": "#u #b4 #2moro #café2go #ಕನ್ನಡ #हिन्दी #a_b ＃tag",
    "url": "https://example.org/wiki/Ur_(city) HTTP://EXAMPLE.ORG/U "
    "www.example.me example.org/thx/b4 example.com "
    "youtu.be/u bbc.co.uk http://localhost:8080/u http://192.0.2.1/u ftp://u:pw@example.org/r "
    "https://example.com/m?x=1&region=eu&copy=2 https://example.org/@ana/1 https://example.org/v1...v2",
    "email": "ppl+thx@example.org gr8_deals@mail.example.net o'neil.u@example.co.uk mailto:u@example.org",
    "cashtag": "$ur $R $BRK.B",
    "emoji": "😍 👩🏽‍🚀 👨‍👩‍👧‍👦 🇧🇷 ❤️ ‼️ ©️ 2️⃣ #️⃣ 🏳️‍🌈 🏴󠁧󠁢󠁳󠁣󠁴󠁿 :blob_cat:",
    "emoticon": ":) :-* ;D :P :p :'( :/ =D xD XDDD o_O O.o -_- ^_^ ^^ T_T >.< "
    "<3 </3 <333 (: D: \\o/ @_@ ¯\\_(ツ)_/¯",
    "number": "2 4 880000012345678 1,000.50 4-2 #2 +4412345 555-123-4567 ❷ ½ ٤٠٦",
    "date": "24/7 2031-04-02 2031-04-02T10:30:00Z 4/2/31 02.04.2031 10:30 10:30pm 9:00-17:00",
    "unit": "16GB 4K 5G 4D 2nd 4th 5pm 5p.m. m² x³ $5 €4.50 $2bn 4% 40°C 2.4GHz "
    "60km/h 90's 2hrs 2-day 2x4 5'11\"",
    "code": "BA2490 xk48-22b4 A4 R2D2 COVID-19 v1.2.3 snake_case u_r "
    "report_b4.pdf src/u/main.py /usr/bin ~/u "
    "C:\\Users\\u <placeholder> {name} `u` print() --dry-run C++ r/pls (c) f**k sh*t b!tch f@ck Ke$ha "
    "don\N{REPLACEMENT CHARACTER}t redis://cache/u &#xD83D; "
    "print(msg) os.path.join(u,r) arr[idx] std::msg n=5 --out=tmp ${msg} (dis)advantages (s)he /roll !bday "
    "<#C024BE7LR|ppl> <@!1234> <!here> <t:1700000000:R> </ban:123> [b] [/URL] [quote=ppl]",
    "abbreviation": "U.S. U.S R.I.P. e.g. a.m. Ph.D. Q&A R&B AT&T",
    "special": "?!?! ... --- © & \ud83d \0",
}


def pieces(text):
    return [clean if kind in ("word", "special") else (kind, clean) for kind, _, _, clean in tokenize(text)]


@pytest.mark.parametrize("kind", WHOLE)
@pytest.mark.parametrize("frame", ["{}", "pls {} thx", "pls\t{}\N{NO-BREAK SPACE}thx"])
def test_is_one_token_of_its_kind(kind, frame):
    start = frame.index("{")
    missed = [
        text
        for text in WHOLE[kind].split(" ")
        if (kind, start, start + len(text), text) not in tokenize(frame.format(text))
    ]
    assert missed == []


@pytest.mark.parametrize("kind", ["mention", "hashtag", "url", "email", "cashtag", "emoji", "date"])
@pytest.mark.parametrize("frame", ["({})", '"{}",', "{}.", "so...{}...u", "{}!!!", "😍{}😍", "&lt;{}&gt;"])
def test_an_entity_is_found_amid_punctuation(kind, frame):
    texts = WHOLE[kind].split(" ")
    assert [text for text in texts if (kind, text) not in pieces(frame.format(text))] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ok.so", ["ok", ".", "so"]),
        ("wait...u", ["wait", "...", "u"]),
        ("wait…u", ["wait", "…", "u"]),
        ("u,me", ["u", ",", "me"]),
        ("u&me", ["u", "&", "me"]),
        ("and/or", ["and", "/", "or"]),
        ("he/she/they", ["he", "/", "she", "/", "they"]),
        ("wait--u", ["wait", "--", "u"]),
        ("*pls*", ["*", "pls", "*"]),
        ("_pls_", ["_", "pls", "_"]),
        ("status:pending", ["status", ":", "pending"]),
        ("Reminder:Dinner", ["Reminder", ":", "Dinner"]),
        ("thx:)", ["thx", ("emoticon", ":)")]),
        ("🙏pls🙏", [("emoji", "🙏"), "pls", ("emoji", "🙏")]),
        ("好u好", [("script", "好"), "u", ("script", "好")]),
        ("nice!!!@ana", ["nice", "!!!", ("mention", "@ana")]),
        ("RT@ana:", ["RT", ("mention", "@ana"), ":"]),
        ("@ana.Thx", [("mention", "@ana"), ".", "Thx"]),
        ("thx#tag", ["thx", ("hashtag", "#tag")]),
        ("lolhttps://example.org/u", ["lol", ("url", "https://example.org/u")]),
        ("$R/$K", [("cashtag", "$R"), "/", ("cashtag", "$K")]),
    ],
)
def test_a_missing_space_hides_nothing(text, expected):
    assert pieces(text) == expected


@pytest.mark.parametrize(
    "text", ["@ana's", "#tag’s", "U.S.'s", 'it"s', "friend(s)", "ok.\\n\\n", "J.Cole", "#U.S.", "w/friends"]
)
def test_a_stray_letter_is_not_offered_as_a_word(text):
    assert [clean for kind, _, _, clean in tokenize(text) if kind == "word" and len(clean) == 1] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("u…", [("fragment", "u"), "…"]),
        ("(annou…", ["(", ("fragment", "annou"), "…"]),
        ("don’…", [("fragment", "don"), "’…"]),
        ("gr8&#8230;", [("fragment", "gr8"), "…"]),
        ("https://t…", [("url", "https://t"), "…"]),
        ("u...", ["u", "..."]),
    ],
)
def test_only_a_final_ellipsis_character_cuts_a_word_off(text, expected):
    assert pieces(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("&lt;3", [("emoticon", 0, 5, "<3")]),
        ("it&#39;s", [("word", 0, 8, "it's")]),
        ("it&rsquo;s", [("word", 0, 10, "it's")]),
        ("don’t", [("word", 0, 5, "don't")]),
        ("‘u’", [("special", 0, 1, "‘"), ("word", 1, 2, "u"), ("special", 2, 3, "’")]),
        ("Q&amp;A", [("abbreviation", 0, 7, "Q&A")]),
        ("&#x1F602;", [("emoji", 0, 9, "😂")]),
        ("u&nbsp;r", [("word", 0, 1, "u"), ("space", 1, 7, "\N{NO-BREAK SPACE}"), ("word", 7, 8, "r")]),
        ("&amp;lt;", [("code", 0, 8, "&lt;")]),
        ("&copy", [("special", 0, 1, "&"), ("word", 1, 5, "copy")]),
        ("&notit;", [("special", 0, 1, "&"), ("word", 1, 6, "notit"), ("special", 6, 7, ";")]),
    ],
)
def test_real_escapes_are_undone_once_and_inner_apostrophes_straightened(text, expected):
    assert list(tokenize(text)) == expected


@pytest.mark.parametrize("url", ["https://example.org/?a=1&amp;b=2", "example.org/?a=1&copy;b=2"])
def test_escapes_stay_inside_a_url(url):
    assert pieces(f"&quot;{url}&quot;") == ['"', ("url", url), '"']
