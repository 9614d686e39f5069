import pytest

from tests.worker.dictionary.support import examples


@pytest.mark.parametrize(
    ("private", "shown"),
    [
        ("call 555-123-4567 or +44 (0)20 7946 0958", "call 000-000-0000 or +00 (0)00 0000 0000"),
        ("tel:5551234567", "tel:0000000000"),
        ("٠٥٥١٢٣٤٥٦٧", "0000000000"),
        ("555&#45;123&#45;4567 &amp;lt;", "000-000-0000 &lt;"),
        ("4111 1111 1111 1111", "0000 0000 0000 0000"),
        ("u/qzjane or /u/qz_jane", "u/user or /u/user"),
        ("www.qzjane.photography.", "http."),
        ("qzjane.photography/me", "http"),
        ("l'https://qzjane.org/x", "l'http"),
        ("c’www.qzjane.com", "c’http"),
        ("d'qzjane.com", "d'http"),
        ("qzjane.smith@gma…", "user@example.com…"),
        ("qzjane@...", "user@example.com..."),
        ("mail qzjane.smi… https://t.co/abc", "mail … http"),
        ("call 555 12…", "call 000 00…"),
        ("qzjané@例え.jp", "user@example.com"),
        ("qzjane [at] gmail [dot] com", "user@example.com"),
        ("qzjane at gmail dot com", "user@example.com"),
        ("@qz.qzjane and @qz-qzjane", "@user and @user"),
    ],
)
def test_what_could_lead_to_a_person_is_neither_an_example_nor_a_word(queue, normalizer, private, shown):
    queue.add([normalizer.normalize(f"the zorblax is here: {private}", "en")])
    assert examples(queue) == {"zorblax": [f"the zorblax is here: {shown}"]}


def test_ordinary_text_is_left(queue, normalizer):
    text = "I don't.know, 2 of 3 at 5.30 in 2024 w/ you/me @ home, $1,000 for the.end of a zorblax..."
    queue.add([normalizer.normalize(text, "en")])
    assert examples(queue)["zorblax"] == [text]
