import traceback
from dataclasses import replace as with_settings

import pytest
import redis

from scripts.servers import Certificate
from tests.worker.dictionary.support import decide, own_redis, replace
from unslang.errors import OptionError
from unslang_worker.dictionary.cache import check_redis
from unslang_worker.dictionary.connection import Connection, RedisUnavailableError
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.dictionary.settings import DictionarySettings

SECRET = "".join(["s3cret", "word"])


def test_tls_and_passwords_work_and_their_failures_name_the_cause(tmp_path, caplog):
    certificate = Certificate.create(tmp_path)
    with own_redis(tmp_path, password=SECRET, tls=certificate) as (server, in_url):
        address = f"127.0.0.1:{server.port}"
        good = with_settings(
            in_url,
            redis_url=f"rediss://{address}",
            redis_password=SECRET,
            redis_ca_file=str(certificate.cert),
            redis_timeout=10,
        )
        decide(good, replace("a", "1"))
        assert "version 1" in check_redis(with_settings(in_url, redis_timeout=10))
        for change, advice in [
            ({"redis_password": SECRET + "x"}, "redis_password"),
            ({"redis_password": None}, "redis_password"),
            ({"redis_ca_file": None}, "redis_ca_file"),
            ({"redis_url": f"redis://{address}", "redis_ca_file": None}, "rediss://"),
        ]:
            with LiveDictionary(with_settings(good, **change)) as live:
                with pytest.raises(RedisUnavailableError, match=advice) as caught:
                    live.require()
                assert SECRET not in str(caught.value)
        assert address in caplog.text
        assert SECRET not in caplog.text + repr(good) + repr(in_url)

        with redis.Redis.from_url(server.url) as admin:
            admin.config_set("tls-ca-cert-file", str(certificate.cert), "tls-auth-clients", "yes")
        with pytest.raises(RedisUnavailableError):
            check_redis(good)
        mutual = with_settings(
            good, redis_cert_file=str(certificate.cert), redis_key_file=str(certificate.key)
        )
        assert "version 1" in check_redis(mutual)


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:6379",
        f"redis://:{SECRET}/x@127.0.0.1",
        f"redis://user:12#{SECRET}@127.0.0.1",
        f"redis://127.0.0.1?{SECRET}=1",
        f"redis://127.0.0.1:{SECRET}",
        f"redis+sentinel://:{SECRET}@127.0.0.1:1",
        f"redis+sentinel://:{SECRET}/x@127.0.0.1:1/main",
        f"valkey+sentinel://127.0.0.1:{SECRET}/main",
        "redis+sentinel://127.0.0.1:1,/main",
    ],
)
def test_a_malformed_url_is_refused_without_being_quoted(url):
    with pytest.raises(OptionError, match="must look like") as caught:
        Connection(DictionarySettings(redis_url=url))
    assert SECRET not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(("scheme", "message"), [("redis", "rediss://"), ("rediss", "missing.pem")])
def test_a_certificate_that_cannot_be_used_is_refused_at_once(scheme, message):
    with pytest.raises(OptionError, match=message):
        Connection(DictionarySettings(redis_url=f"{scheme}://127.0.0.1", redis_ca_file="missing.pem"))
