"""Asks the Schema Registry through Confluent's client, and tells its outages from its refusals."""

from collections.abc import Callable
from typing import Any

from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient, SchemaRegistryError

from unslang.errors import OptionError
from unslang_worker.stream.dead_letters import UNKNOWN_SCHEMA
from unslang_worker.stream.errors import Refused, RegistryUnavailable
from unslang_worker.stream.registry.framing import UnreadableMessage
from unslang_worker.stream.settings import StreamSettings

_LAST_ID = 2**31 - 1
_NOT_FOUND = range(40400, 40500)
"""The registry's own codes. A bare 404 is a wrong address's or a proxy's, and says nothing of a schema."""


class Registry:
    """Any call may raise `RegistryUnavailable` or `Refused`."""

    def __init__(self, settings: StreamSettings) -> None:
        self.name = f"the Schema Registry at {','.join(settings.schema_registry_url)}"
        user, password = settings.schema_registry_username, settings.schema_registry_password
        config = {
            "url": ",".join(settings.schema_registry_url),
            "basic.auth.user.info": user and f"{user}:{password}",
            "ssl.ca.location": settings.schema_registry_ca_file,
            "ssl.certificate.location": settings.schema_registry_cert_file,
            "ssl.key.location": settings.schema_registry_key_file,
            "timeout": 5,
            "max.retries": 1,
            "retries.wait.ms": 200,
        }
        try:
            self._client: Any = SchemaRegistryClient({name: value for name, value in config.items() if value})
        except OSError as error:
            raise OptionError(f"can't load the PEM files for the Schema Registry: {error}") from None
        self._unanswered: Callable[[], object] = self._probe

    def check(self) -> None:
        """Ask again what last went unanswered or, at first, anything at all."""
        self._ask("answer", self._unanswered, missing=None)

    def schema(self, name: int | str, form: str | None = None) -> Schema:
        """By its id or its GUID. Raises `UnreadableMessage` if there is none."""

        def question() -> Any:
            self._client.clear_caches()  # It would give a schema in the form in which it was first asked for.
            if isinstance(name, int):
                return self._client.get_schema(name, fmt=form) if name <= _LAST_ID else None
            try:
                return self._client.get_schema_by_guid(name, fmt=form)
            except SchemaRegistryError as error:
                if error.http_status_code != 404:
                    raise
            self._probe()  # A registry that is too old for GUIDs must not be waited for without end.
            return None

        return self._required(f"schema {name}", question)

    def referenced(self, reference: SchemaReference, form: str | None = None) -> Schema:
        """Raises `UnreadableMessage` if it is gone."""
        subject, version = reference.subject, reference.version
        return self._required(
            f"version {version} of {subject}",
            lambda: self._client.get_version(subject, version, deleted=True, fmt=form).schema,
        )

    def id_of(self, subject: str, schema: Schema) -> int | None:
        """None unless the subject has this very schema."""
        lookup = self._client.lookup_schema
        id: int | None = self._ask(f"look in {subject}", lambda: lookup(subject, schema).schema_id, None)
        return id

    def register(self, subject: str, schema: Schema) -> int:
        """A schema that is there already is only looked up, so that a user who may only read is enough."""
        id: int = self.id_of(subject, schema) or self._ask(
            f"register a schema under {subject}", lambda: self._client.register_schema(subject, schema)
        )
        return id

    def would_take(self, subject: str, schema: Schema) -> bool:
        test = self._client.test_compatibility
        return bool(
            self._ask(f"compare a schema with {subject}", lambda: test(subject, schema), missing=True)
        )

    def _probe(self) -> None:
        """Every user may ask for a schema by its id, while listing subjects can need more rights."""
        try:
            self._client.get_schema(_LAST_ID)
        except SchemaRegistryError as error:
            if error.http_status_code != 403:  # Access by subject may give this for an id that is in none.
                raise

    def _required(self, what: str, question: Callable[[], object]) -> Schema:
        found: Schema | None = self._ask(f"give {what}", question, missing=None)
        if found is None:
            detail = f"the Schema Registry has no {what}; check that schema_registry_url is the producer's"
            raise UnreadableMessage(UNKNOWN_SCHEMA, detail)
        return found

    def _ask(self, task: str, question: Callable[[], object], missing: object = ...) -> Any:
        """`missing` is the answer if the registry has no such thing."""
        try:
            return question()
        except SchemaRegistryError as error:
            status = error.http_status_code
            if status == 404 and error.error_code in _NOT_FOUND and missing is not ...:
                return missing
            if advice := _ADVICE.get(status):
                raise Refused(f"{self.name} would not {task} (status {status}); {advice}") from None
            cause = f"status {status}"
        except Exception as error:  # The client passes on whatever its HTTP library and its parsers raise.
            cause = str(error) or type(error).__name__
            if "certificate verify failed" in cause:
                raise Refused(
                    f"{self.name} is not trusted ({cause}); check schema_registry_ca_file"
                ) from None
        self._unanswered = question
        raise RegistryUnavailable(
            f"can't use {self.name} ({cause}); check that it runs, and schema_registry_url"
        )


_ADVICE = {
    401: "check schema_registry_username and schema_registry_password",
    403: "its user must be allowed to read the inputs' subjects, and to write the output's",
    409: "it is incompatible with the subject's earlier schemas; name another output_topic",
    422: "the subject may be read-only, or the schema invalid there",
}
