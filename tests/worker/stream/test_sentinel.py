"""A primary, a replica and three Sentinels, of Redis and of Valkey."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace as with_settings

import pytest
import redis

from scripts.servers import HOST, Certificate, Redis, Sentinel, ServerError, valkey_program
from tests.worker.dictionary.support import decide, replace
from tests.worker.stream.messages import post
from tests.worker.stream.waiting import wait_for
from unslang_worker.dictionary.cache import check_redis
from unslang_worker.dictionary.connection import RedisUnavailableError
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.review.decisions import open_decisions
from unslang_worker.review.queue import ReviewQueue

PASSWORD, SENTINELS_PASSWORD = "correct-horse", "battery-staple"


@pytest.fixture(params=["redis", "valkey"])
def scheme(request):
    if request.param == "valkey":
        try:
            valkey_program()
        except ServerError as error:
            pytest.skip(str(error))
    return request.param


def ask(server, *command):
    with redis.Redis.from_url(server.url, protocol=2, decode_responses=True) as client:
        return client.execute_command(*command)


@contextmanager
def watched(folder, scheme):
    """Its servers, once each Sentinel knows all the others."""
    options = {"masterauth": PASSWORD, "repl-diskless-sync-delay": 0}
    with ExitStack() as stack:
        primary, replica = [
            stack.enter_context(
                Redis(folder / name, password=PASSWORD, valkey=scheme == "valkey", options=options)
            )
            for name in ("primary", "replica")
        ]
        ask(replica, "REPLICAOF", HOST, primary.port)
        wait_for(lambda: ask(replica, "INFO")["master_link_status"] == "up", "the replica")
        sentinels = [
            stack.enter_context(Sentinel(folder / f"sentinel-{n}", primary, password=SENTINELS_PASSWORD))
            for n in range(3)
        ]
        for each in sentinels:
            wait_for(lambda each=each: "slaves=1,sentinels=3" in company_of(each), "the Sentinels to meet")
        yield primary, replica, sentinels


def company_of(sentinel):
    return "slaves={slaves},sentinels={sentinels}".format_map(ask(sentinel, "INFO")["master0"])


def settings_for(scheme, sentinels, folder):
    hosts = ",".join(f"{HOST}:{each.port}" for each in sentinels)
    return {
        "redis_url": f"{scheme}+sentinel://{hosts}/main/2",
        "redis_password": PASSWORD,
        "redis_sentinel_password": SENTINELS_PASSWORD,
        "store": str(folder / "unslang.db"),
    }


@pytest.mark.servers
def test_a_failover_loses_no_decision_and_holds_up_no_post(line, scheme, tmp_path):
    def normalized(text):
        line.send(post(text, text), partition=0)
        line.drained(worker)
        return line.records()[-1]["normalized"]

    with watched(tmp_path, scheme) as (primary, replica, sentinels):
        given = settings_for(scheme, sentinels, tmp_path)
        settings = DictionarySettings(**given)
        with open_decisions(settings) as decisions:
            decisions.keep_in_sync()
            decisions.decide([replace("zorp", "sleep")], "ana")
            worker = line.start(lang="en", **given)
            worker.wait_for_metric("dictionary_version", 1)

            # This decision reaches the primary and the worker, and never the replica.
            ask(replica, "CONFIG", "SET", "masterauth", "wrong")
            ask(primary, "CLIENT", "KILL", "TYPE", "replica")
            decisions.decide([replace("blarg", "eat")], "ana")
            worker.wait_for_metric("dictionary_version", 2)

            primary.freeze()
            sentinels[0].kill()
            worker.wait_for_metric("redis_up", 0)
            decisions.decide([replace("florp", "dance")], "ana")
            assert normalized("zorp then blarg zqxjv") == "sleep then eat zqxjv"
            assert worker.get("/readyz")[0] == 200

            for sentinel in sentinels[1:]:
                ask(sentinel, "SENTINEL", "SET", "main", "down-after-milliseconds", 5000)
            worker.wait_for_metric("dictionary_version", 3)
            assert ask(replica, "ROLE")[0] == "master"
            assert normalized("zorp then blarg then florp") == "sleep then eat then dance"
            worker.wait_for_metric("review_buffered_posts", 0)
        patient = with_settings(settings, redis_timeout=30)
        assert "dictionary version 3" in check_redis(patient)
        assert ReviewQueue(patient).row("en", "zqxjv").posts == 1
        assert not any(secret in worker.output for secret in (PASSWORD, SENTINELS_PASSWORD))


def test_a_plain_url_and_sentinels_work_over_tls_and_each_fault_is_named(scheme, tmp_path):
    tls = Certificate.create(tmp_path)
    with (
        Redis(tmp_path / "primary", password=PASSWORD, tls=tls, valkey=scheme == "valkey") as primary,
        Sentinel(tmp_path / "sentinel", primary, password=SENTINELS_PASSWORD) as sentinel,
    ):
        given = settings_for(f"{scheme}s", [sentinel], tmp_path)
        good = DictionarySettings(**given, redis_ca_file=str(tls.cert), redis_timeout=30)
        decide(good, replace("zorp", "sleep"))
        direct = with_settings(good, redis_url=f"{scheme}s://{HOST}:{primary.port}/2")
        assert "version 1" in check_redis(direct)
        as_a_server = f"{scheme}s://:{SENTINELS_PASSWORD}@{HOST}:{sentinel.port}"
        for change, advice in [
            ({"redis_sentinel_password": PASSWORD}, "check redis_sentinel_username and"),
            ({"redis_password": SENTINELS_PASSWORD}, "or redis_password"),
            ({"redis_ca_file": None}, "redis_ca_file"),
            ({"redis_url": good.redis_url.replace("main", "other")}, "the primary's name"),
            ({"redis_url": as_a_server}, "if this is a Sentinel"),
        ]:
            with pytest.raises(RedisUnavailableError, match=advice) as caught:
                check_redis(with_settings(good, **change))
            assert not any(secret in str(caught.value) for secret in (PASSWORD, SENTINELS_PASSWORD))
