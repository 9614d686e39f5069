POSTS = {"posts": [{"id": 1, "text": "u r gr8"}]}


def test_a_request_may_choose_its_fields(http):
    answer = http.post("/v1/normalize?fields=id,normalized", json=POSTS)
    assert answer.json() == {"posts": [{"schema": 1, "id": "1", "normalized": "you are great"}]}
    assert "edits" in http.post("/v1/normalize", json=POSTS).json()["posts"][0]
    refused = http.post("/v1/normalize?fields=nonsense", json=POSTS)
    assert (refused.status_code, "choose from" in refused.json()["error"]) == (422, True)
