"""The journal on disk: per call a request, and per attempt a record and the raw reply."""

import json
from collections import defaultdict
from pathlib import Path

from pydantic import JsonValue

from research_module.contracts.base import Artifact, Record, Slot, sha256_of
from research_module.contracts.calls import Call, CallKind, Charge
from research_module.contracts.errors import ServiceError, ServiceFault
from research_module.engine import envelopes
from research_module.engine.store import Store

_FOLDER = "journal"


class Payload(Artifact):
    artifact_kind = "call_payload"

    body: JsonValue


class StoredError(Record):
    fault: ServiceFault
    cause: str
    next_step: str

    def error(self) -> ServiceError:
        return ServiceError(self.fault, self.cause, self.next_step)


class Attempt(Artifact):
    artifact_kind = "call_attempt"

    key: str
    number: int
    generation: int
    phase: str
    step: str
    kind: CallKind
    vendor: str
    model: str
    ceiling_usd: float
    shrunk: bool = False
    worked_seconds: float
    job_id: str | None = None
    charge: Charge | None = None  # None until settled
    assumed: bool = False  # charged at its ceiling, for want of a usage figure
    reply_sha256: str | None = None
    failure: StoredError | None = None
    rejected: bool = False

    @property
    def usd(self) -> float:
        return self.ceiling_usd if self.charge is None else self.charge.usd

    @property
    def slot(self) -> "Slot[Attempt]":
        return Slot(f"{_FOLDER}/{self.key}.{self.number}.attempt.json", Attempt)

    @property
    def request_slot(self) -> Slot[Payload]:
        attempt = f".{self.number}" if self.shrunk else ""
        return Slot(f"{_FOLDER}/{self.key}{attempt}.request.json", Payload)

    @property
    def reply_slot(self) -> Slot[Payload]:
        return Slot(f"{_FOLDER}/{self.key}.{self.number}.reply.json", Payload)


def call_key[T](call: Call[T], label: str) -> str:
    identity = [call.kind, call.vendor, call.model, call.request, label]
    return sha256_of(json.dumps(identity, sort_keys=True))[:24]


def read_attempts(root: Path) -> list[Attempt]:
    attempts = [
        envelopes.decode(envelopes.read_bytes(path), Attempt, path)
        for path in (root / _FOLDER).glob("*.attempt.json")
    ]
    return sorted(attempts, key=lambda attempt: (attempt.key, attempt.number))


class AttemptLog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_key: defaultdict[str, dict[int, Attempt]] = defaultdict(dict)
        # Settled charges, plus the ceiling of every attempt with no outcome yet.
        self.committed_usd = 0.0
        # By vendor and kind, the highest charge that passed its own ceiling.
        self.overshoots: defaultdict[tuple[str, CallKind], float] = defaultdict(float)
        for attempt in read_attempts(store.root):
            self._remember(attempt)

    def all(self) -> list[Attempt]:
        return [attempt for key in self._by_key for attempt in self.of(key)]

    def of(self, key: str) -> list[Attempt]:
        return list(self._by_key.get(key, {}).values())

    def save(self, attempt: Attempt) -> Attempt:
        self._store.write(attempt.slot, attempt)
        self._remember(attempt)
        return attempt

    def save_request(self, attempt: Attempt, request: JsonValue) -> None:
        if not (self._store.root / attempt.request_slot.path).exists():
            self._store.write(attempt.request_slot, Payload(body=request))

    def save_reply(self, attempt: Attempt, raw: JsonValue) -> str:
        return self._store.write(attempt.reply_slot, Payload(body=raw))

    def has_reply(self, attempt: Attempt) -> bool:
        return (self._store.root / attempt.reply_slot.path).exists()

    def reply(self, attempt: Attempt) -> tuple[JsonValue, str]:
        """The raw reply and its hash."""
        path = self._store.root / attempt.reply_slot.path
        data = envelopes.read_bytes(path)
        digest = sha256_of(data)
        if attempt.reply_sha256 not in (None, digest):
            raise envelopes.damaged(path, "it does not match its recorded hash")
        return envelopes.decode(data, Payload, path).body, digest

    def _remember(self, attempt: Attempt) -> None:
        earlier = self._by_key[attempt.key].get(attempt.number)
        self.committed_usd += attempt.usd - (earlier.usd if earlier else 0)
        self._by_key[attempt.key][attempt.number] = attempt
        if attempt.usd > attempt.ceiling_usd:
            lane = (attempt.vendor, attempt.kind)
            self.overshoots[lane] = max(self.overshoots[lane], attempt.usd)
