import pytest

from tests.worker.web.support import served_here
from unslang.errors import OptionError
from unslang_worker.cli.serve import bind
from unslang_worker.web.settings import WebSettings

TOKEN = "a-token-for-these-tests"
WORD = {"action": "word"}
ENTRY = "/v1/dictionary/en/zorp"


@pytest.mark.parametrize("host", ["0.0.0.0", ""])
def test_any_address_but_loopback_needs_a_credential(host):
    with pytest.raises(OptionError, match="UNSLANG_TOKEN"):
        bind(WebSettings(host=host, port=0))


def test_a_short_token_is_refused():
    with pytest.raises(OptionError, match="16 characters"):
        WebSettings(token="secret")


def test_a_port_in_use_is_named(http):
    with pytest.raises(OptionError, match=str(http.base_url.port)):
        bind(WebSettings(port=http.base_url.port))


def test_the_token_guards_the_api_and_the_page_but_not_the_probes(settings, normalizer):
    with served_here(settings, normalizer, token=TOKEN) as http:
        for path in ("/", "/queue", "/static/queue.js", "/openapi.json", "/v1/export"):
            assert http.get(path).status_code == 401
            assert http.get(path, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
        for wrong in (f"Bearer {TOKEN}x", "Bearer", "Basic !", b"Basic \xff", TOKEN):
            assert http.put(ENTRY, json=WORD, headers={"Authorization": wrong}).status_code == 401
        http.put(ENTRY, json=WORD, auth=("ana", TOKEN), headers={"Host": "review.example"})
        assert http.get(ENTRY, auth=("", TOKEN)).json()["author"] == "ana"
        assert http.get("/healthz").status_code == http.get("/readyz").status_code == 200


def test_only_loopback_and_allowed_names_are_answered(settings, normalizer):
    with served_here(settings, normalizer, allowed_hosts=("Review.example",)) as http:
        for host in ("localhost:1", "[::1]:8080", "review.example:443"):
            assert http.get("/v1/status", headers={"Host": host}).status_code == 200
        for host in ("other.example", "localhost.other.example", "other.example@localhost", "[", ""):
            assert http.get("/v1/status", headers={"Host": host}).status_code == 403


def test_other_sites_can_link_to_a_page_and_do_nothing_else(http):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
        link,
    ):
        assert http.post("/v1/import", content="zorp,x", headers=headers).status_code == 403
        assert http.get("/v1/export", headers=headers).status_code == 403
    page = http.get("/queue?sort=growth", headers=link)
    assert (page.status_code, "frame-ancestors 'none'" in page.headers["content-security-policy"]) == (
        200,
        True,
    )
    own = {"Origin": str(http.base_url).rstrip("/")}
    assert http.put(ENTRY, json=WORD, headers=own).json()["version"] == 1
