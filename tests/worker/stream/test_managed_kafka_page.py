"""The recipes are only loaded: nothing here connects, or asks for a token."""

import argparse
import re
from pathlib import Path

import pytest

from unslang_worker.settings import load
from unslang_worker.stream.backends.kafka_python.connection import further_options
from unslang_worker.stream.backends.librdkafka.connection import check_properties
from unslang_worker.stream.settings import StreamSettings

PAGE = (Path(__file__).parents[3] / "docs" / "managed-kafka.md").read_text()


@pytest.mark.parametrize(
    "recipe", re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL), ids=lambda text: text[28:36]
)
def test_each_recipe_is_a_login_over_tls_that_both_clients_take(recipe, tmp_path, monkeypatch):
    (tmp_path / "secret").write_text("hunter2")
    (tmp_path / "unslang.toml").write_text(re.sub(r"/run/secrets/[\w-]+", str(tmp_path / "secret"), recipe))
    monkeypatch.setattr("os.environ", {"UNSLANG_CONFIG": str(tmp_path / "unslang.toml")})
    settings = load(StreamSettings, argparse.Namespace())
    further_options(settings)
    check_properties(settings)
    assert settings.security_protocol == "SASL_SSL"
