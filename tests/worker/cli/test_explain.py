import json

from unslang_worker.cli.main import main


def test_each_token_has_its_layer_class_and_candidates(capsys):
    assert main(["explain", "@maya", "u r gr8"]) == 0
    lines = capsys.readouterr().out.splitlines()
    rows = {line.split()[0]: " ".join(line.split()[1:]) for line in lines if line}
    assert rows["normalized"] == "@maya you are great"
    assert rows["@maya"].startswith("1 entities mention")
    assert "ill-formed" in rows["gr8"]
    assert "great " in rows["gr8"]
    assert rows["10-13"].startswith('"gr8" "great"')


def test_json_holds_the_same_explanation(capsys):
    assert main(["explain", "--json", "u r gr8"]) == 0
    explanation = json.loads(capsys.readouterr().out)
    assert explanation["result"]["normalized"] == "you are great"
    assert [token["candidates"][0]["to"] for token in explanation["tokens"]] == ["you", "are", "great"]


def test_a_posts_control_characters_do_not_reach_the_terminal(capsys):
    assert main(["explain", "hi \x1b[2J \udcff \N{RIGHT-TO-LEFT OVERRIDE}there"]) == 0
    out = capsys.readouterr().out
    assert "hi \\x1b[2J \\udcff \\u202ethere" in out
    assert "\x1b" not in out
