import pytest

from unslang.errors import OptionError
from unslang_worker.stream.settings import StreamSettings


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"output_topic": "posts.raw"}, "must all differ"),
        ({"input_topic": ("a", "my posts")}, "input_topic"),
        ({"input_topic": ("a", "posts.normalized")}, "must all differ"),
        ({"input_pattern": "posts.(raw"}, "input_pattern is no regular expression"),
        ({"instance_id": "a/b"}, "instance_id"),
        ({"kafka_bootstrap_servers": ("localhost:99999",)}, "HOST:PORT"),
        ({"processes": 0}, "processes"),
        ({"linger": float("nan")}, "linger"),
        ({"metrics_port": 65535, "processes": 2}, "metrics_port"),
        ({"kafka_username": "alice"}, "SASL needs all"),
        ({"kafka_sasl_mechanism": "OAUTHBEARER"}, "exactly one of"),
        ({"kafka_token_file": "a", "kafka_token_command": "b"}, "exactly one of"),
        ({"kafka_token_file": "a", "kafka_sasl_mechanism": "PLAIN"}, "only for the mechanism OAUTHBEARER"),
        ({"kafka_oauth_token_url": "https://id.example/token"}, "OIDC needs all"),
        ({"kafka_token_file": "a", "kafka_oauth_extensions": ("a.b=c",)}, "LETTERS=TEXT"),
        ({"kafka_properties": ("linger.ms",)}, "NAME=VALUE"),
        ({"kafka_key_file": "key.pem"}, "kafka_cert_file"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_by_name(values, cause):
    with pytest.raises(OptionError, match=cause):
        StreamSettings(**values)


def test_a_password_shows_neither_in_the_settings_nor_in_an_error():
    settings = StreamSettings(kafka_sasl_mechanism="PLAIN", kafka_username="u", kafka_password="hunter2")
    assert "hunter2" not in repr(settings)
    with pytest.raises(OptionError) as error:
        StreamSettings(kafka_bootstrap_servers=("kafka://u:hunter2@localhost:9092",))
    assert "hunter2" not in str(error.value)
