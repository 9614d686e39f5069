import pytest


def test_transliterate_gives_the_text_and_each_words_spellings(http):
    answer = http.post("/v1/transliterate", json={"text": "😀 kali @sam", "to": "kn", "limit": 3}).json()
    [word] = answer["words"]
    assert (word["start"], word["end"], len(word["spellings"])) == (2, 6, 3)
    assert answer["native"] == f"😀 {word['spellings'][0]['text']} @sam"


def test_gloss_applies_the_operators_dictionary(http):
    http.put("/v1/dictionary/en/zorp", json={"action": "replace", "to": "water"})
    answer = http.post("/v1/gloss", json={"text": "my friend and the zorp", "to": "te"}).json()
    assert answer["gloss"] == "నా స్నేహితుడు మరియు నీరు"


@pytest.mark.parametrize("route", ["transliterate", "gloss"])
def test_a_request_that_cannot_be_used_is_refused(http, route):
    assert http.post(f"/v1/{route}", json={"text": "a", "to": "hi"}).status_code == 422
    assert http.post(f"/v1/{route}", json={"text": "a" * 25_001, "to": "kn"}).status_code == 413
