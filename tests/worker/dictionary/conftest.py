from tests.worker.dictionary.support import client, redis_server, settings  # noqa: F401
