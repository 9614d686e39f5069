"""Every Compose service but Grafana, running together, and the dashboard's queries against them."""

import json
import re
import time
from collections import Counter
from contextlib import closing

import httpx
import pytest
from kafka import KafkaConsumer, KafkaProducer, TopicPartition

from tests.deploy.containers import PATIENCE, Compose
from tests.deploy.files import DASHBOARD, PANELS, ROOT, need

EXAMPLES = (ROOT / "examples/posts.jsonl").read_bytes().splitlines()
MALAY = json.dumps({"text": "sy x tau nk buat apa dgn kerja ni zorpkan", "lang": "ms"}).encode()
QUERIES = [
    pytest.param(target["expr"], id=f"{title}: {target['refId']}")
    for title, panel in PANELS.items()
    for target in panel["targets"]
]


@pytest.fixture(scope="module")
def compose(tmp_path_factory):
    need("java", "mvn", "redis-server", "redis-cli", "prometheus", "promtool")
    with closing(Compose(tmp_path_factory.mktemp("compose"))) as made:
        made.up("prometheus", "kafka", "worker")
        yield made


class Client:
    """What a user on the host sees, through the published ports."""

    def __init__(self, compose):
        self.worker = compose.running["worker"]
        token = (compose.volume("credentials") / "review-token").read_text().strip()
        options = {"trust_env": False, "timeout": PATIENCE}
        self.page = httpx.Client(base_url=f"http://{compose.address(8080)}", auth=("me", token), **options)
        self.prometheus = httpx.Client(base_url=f"http://{compose.address(9090)}/api/v1", **options)
        self.producer = KafkaProducer(bootstrap_servers=compose.address(9092))
        self.consumer = KafkaConsumer(bootstrap_servers=compose.address(9092), auto_offset_reset="earliest")
        partitions = self.consumer.partitions_for_topic("posts.normalized")
        self.consumer.assign([TopicPartition("posts.normalized", number) for number in partitions])

    def exchange(self, posts, junk=()):
        """The records of `posts`, once Prometheus has counted them."""
        delivered = self.value("sum(unslang_posts_total)")
        for value in (*posts, *junk):
            self.producer.send("posts.raw", value)
        records = []

        def all_are_back():
            for messages in self.consumer.poll(timeout_ms=500, max_records=10_000).values():
                records.extend(json.loads(message.value) for message in messages)
            return len(records) >= len(posts)

        self.worker.wait_for(all_are_back, "the records")
        self.wait_for(f"sum(unslang_posts_total) == {delivered + len(posts) + len(junk)}")
        return records

    def decide(self, word, to):
        self.page.put(f"/v1/dictionary/en/{word}", json={"action": "replace", "to": to}).raise_for_status()
        self.wait_for(f"unslang_dictionary_version == {self.page.get('/v1/status').json()['version']}")

    def query(self, expression, at=None):
        reply = self.prometheus.get("/query", params={"query": expression, "time": at or time.time()}).json()
        assert reply["status"] == "success", reply
        return [(row["metric"], float(row["value"][1])) for row in reply["data"]["result"]]

    def value(self, expression):
        return self.wait_for(expression)[0][1]

    def wait_for(self, expression):
        return self.worker.wait_for(lambda: self.query(expression), expression)

    def quiet_moment(self):
        """The time of a new scrape that succeeded, and found the worker ready with nothing to do."""
        idle = "unslang_ready == 1 and on () sum(unslang_consumer_lag) == 0"
        return self.value(f"timestamp(unslang_ready) > {time.time()} and on () ({idle})")

    def close(self):
        for part in (self.page, self.prometheus, self.producer, self.consumer):
            part.close()


@pytest.fixture(scope="module")
def client(compose):
    with closing(Client(compose)) as made:
        yield made


class Load:
    """Traffic between two quiet moments. A first lot starts every series, and has another mix."""

    def __init__(self, client):
        self.client = client
        client.exchange(EXAMPLES * 100 + [MALAY] * 100, junk=[b"junk"] * 20)
        self.start = client.quiet_moment()
        client.quiet_moment()  # Prometheus 3 leaves out the sample at a window's very start.
        client.decide("zorpy", "tricky")
        self.records = client.exchange(EXAMPLES * 20 + EXAMPLES[:4] * 50 + [MALAY] * 70, junk=[b"junk"] * 3)
        self.end = client.quiet_moment()

    def ask(self, expression, lang=".+"):
        """With the variables filled in as Grafana would. A query about yesterday is asked tomorrow."""
        window = f"{round((self.end - self.start) * 1000)}ms"
        values = {"job": "unslang", "lang": lang, "__rate_interval": window}
        filled = re.sub(r"\$(\w+)", lambda found: values[found[1]], expression)
        return self.client.query(filled, self.end + 86_400 * ("offset 1d" in expression))

    def panel(self, title, line=0, lang=".+", by=None):
        rows = self.ask(PANELS[title]["targets"][line]["expr"], lang)
        return {labels[by]: value for labels, value in rows} if by else rows[0][1]

    def rates(self, lang=None):
        records = [record for record in self.records if lang in (None, record["lang"])]
        words = sum(record["words"] for record in records)
        return sum(r["oov"] for r in records) / words, sum(len(r["unknown"]) for r in records) / words


@pytest.fixture(scope="module")
def load(client):
    return Load(client)


@pytest.mark.parametrize("query", QUERIES)
def test_each_query_of_each_panel_returns_numbers(load, query):
    rows = load.ask(query)
    assert rows
    assert all(0 <= value < float("inf") for _, value in rows), rows


def test_each_line_of_a_graph_gets_a_name_of_its_own(load):
    for title, panel in PANELS.items():
        names = [
            re.sub(r"{{(\w+)}}", lambda found, labels=labels: labels[found[1]], target["legendFormat"])
            for target in panel["targets"]
            for labels, _ in load.ask(target["expr"])
        ]
        assert len(names) == len(set(names)), title


def test_the_oov_rates_equal_those_of_the_records(load):
    title = "OOV rate, before and after"
    before, after = load.rates()
    assert before > after > 0
    assert [load.panel(title, line) for line in range(4)] == pytest.approx([before, after] * 2)
    assert [load.panel(title, line, "en") for line in range(2)] == pytest.approx(load.rates("en"))
    languages = {record["lang"] for record in load.records if record["oov"]}
    for index, stage in enumerate(("before", "after")):
        expected = {lang: load.rates(lang)[index] for lang in languages}
        assert load.panel(f"OOV rate {stage}, by language", by="lang") == pytest.approx(expected)


def test_the_shares_of_rules_and_dead_letters_equal_those_of_the_records(load):
    edits = Counter(edit["rule"] for record in load.records for edit in record["edits"])
    words = sum(record["words"] for record in load.records)
    shown = load.panel("Edits per word, by rule", by="rule")
    del edits["dictionary"]  # Its series starts inside the window, so its first edits are not in a rate.
    assert {rule: shown[rule] for rule in edits} == pytest.approx({r: n / words for r, n in edits.items()})
    assert sum(load.panel("Each rule's share of the edits", by="rule").values()) == pytest.approx(1)
    assert load.panel("Dead letters") == pytest.approx(3 / (len(load.records) + 3))


def test_the_health_row_shows_a_healthy_worker(load):
    assert load.panel("Alerts", by="alertname") == {"none": 0}
    assert [load.panel(name) for name in ("Workers ready", "Kafka reached", "Redis reached", "Lag")] == [
        1,
        1,
        1,
        0,
    ]


def test_a_dictionary_change_is_marked_on_the_graphs(load):
    (annotation,) = DASHBOARD["annotations"]["list"]
    assert load.ask(annotation["expr"])


def test_the_variables_offer_the_job_and_the_languages(load):
    offered = {}
    for variable in DASHBOARD["templating"]["list"]:
        if found := re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]):
            offered[variable["name"]] = {labels[found[2]] for labels, _ in load.ask(found[1])}
    assert offered == {"job": {"unslang"}, "lang": {record["lang"] for record in load.records}}


def test_the_rules_name_only_series_that_exist_and_see_the_dead_letters(load, client):
    rules = [
        rule for group in client.prometheus.get("/rules").json()["data"]["groups"] for rule in group["rules"]
    ]
    assert {rule["health"] for rule in rules} == {"ok"}
    for name in {name for rule in rules for name in re.findall(r"[\w:]*unslang_[\w:]+", rule["query"])}:
        assert client.query(f"last_over_time({name}[5m])"), name
    client.wait_for('ALERTS{alertname="UnslangDeadLetters", alertstate="pending"}')


def test_the_link_opens_the_trending_words_for_those_with_the_token(load, client):
    path = DASHBOARD["links"][0]["url"].removeprefix("${review:raw}")
    assert client.page.get(path).status_code == 200
    assert client.worker.wait_for(lambda: client.page.get(f"/v1{path}").json()["words"], "a queued word")
    assert client.page.get(path, auth=None).status_code == 401


def test_setting_up_again_changes_neither_credentials_nor_topics(compose):
    before = {path.name: path.read_text() for path in compose.volume("credentials").iterdir()}
    for name in ("credentials", "topics"):
        compose.start(name)
        compose.up(name)
    assert {path.name: path.read_text() for path in compose.volume("credentials").iterdir()} == before
    assert len(set(before.values())) == 4
    assert compose.running["topics"].output.count(": 12 partitions") == 6


def test_redis_refuses_a_client_without_the_password(compose):
    assert "NOAUTH" in compose.running["redis"].run(["redis-cli", "-p", compose.ports["6379"], "ping"]).stdout


def test_after_a_reboot_a_worker_has_the_decisions_before_the_review_service_is_up(compose, client):
    client.decide("blorf", "brunch")
    assert [compose.running[name].stop(10) for name in ("worker", "review", "redis")] == [0, 0, 0]
    assert not compose.is_healthy("worker")
    compose.start("redis")
    client.worker = compose.start("worker")
    compose.up("redis", "worker")
    client.wait_for("sum(unslang_posts_total) == 0")
    assert client.exchange([b'{"text": "time for blorf"}'])[0]["normalized"] == "time for brunch"
    assert b"brunch" in (compose.volume("store") / "unslang.db").read_bytes()


def test_the_demo_profile_feeds_posts_and_scores_them(compose):
    # Last, since the other tests count every record.
    compose.up("feed", "sentiment")
    scorer = compose.running["sentiment"]
    score = r'"id": "[0-9a-f]{32}", "sentiment": -?0\.\d*[1-9]'
    assert scorer.wait_for(lambda: re.search(score, scorer.output), "a fed post's score")
