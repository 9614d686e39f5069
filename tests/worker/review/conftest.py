from tests.worker.dictionary.support import client, queue, redis_server, settings  # noqa: F401
