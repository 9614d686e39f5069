"""Loads the PEM files that the settings name."""

import ssl
from functools import cache

from unslang.errors import OptionError
from unslang_worker.stream.settings import StreamSettings


@cache
def tls_context(settings: StreamSettings) -> ssl.SSLContext | None:
    """Verifies the broker's certificate and name. Raises `OptionError`."""
    if not settings.uses_tls:
        return None
    ca, cert, key = settings.kafka_ca_file, settings.kafka_cert_file, settings.kafka_key_file
    try:
        context = ssl.create_default_context(cafile=ca)
        if cert:
            context.load_cert_chain(cert, key, settings.kafka_key_password or "")
    except OSError as error:
        files = ", ".join(filter(None, (ca, cert, key)))
        raise OptionError(f"can't load the PEM files for Kafka ({files}): {error}") from None
    return context
