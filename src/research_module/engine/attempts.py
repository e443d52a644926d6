"""The journal on disk: per call a request, and per attempt a record and the raw reply."""

import json
from collections import defaultdict
from pathlib import Path

from pydantic import JsonValue

from research_module.contracts.base import Artifact, Record, Slot, sha256_of
from research_module.contracts.calls import Call, CallKind, Charge
from research_module.contracts.errors import IntegrityError, ServiceError, ServiceFault
from research_module.engine import envelopes
from research_module.engine.store import Store

_FOLDER = "journal"
_ATTEMPT = ".attempt.json"
_REPLY = ".reply.json"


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
    def must_survive(self) -> bool:
        """If a power cut loses a free fetch that was not settled, it is only made again."""
        return self.kind != "fetch" or self.ceiling_usd > 0 or self.charge is not None

    @property
    def slot(self) -> "Slot[Attempt]":
        return Slot(f"{_FOLDER}/{self.key}.{self.number}{_ATTEMPT}", Attempt)

    @property
    def request_slot(self) -> Slot[Payload]:
        attempt = f".{self.number}" if self.shrunk else ""
        return Slot(f"{_FOLDER}/{self.key}{attempt}.request.json", Payload)

    @property
    def reply_slot(self) -> Slot[Payload]:
        return Slot(f"{_FOLDER}/{self.key}.{self.number}{_REPLY}", Payload)


def call_key[T](call: Call[T], label: str) -> str:
    identity = [call.kind, call.vendor, call.model, call.request, label]
    return sha256_of(json.dumps(identity, sort_keys=True))[:24]


def read_attempts(root: Path) -> list[Attempt]:
    with envelopes.repairable(root):
        attempts = [_read_attempt(path) for path in (root / _FOLDER).glob(f"*{_ATTEMPT}")]
    return sorted(attempts, key=lambda attempt: (attempt.key, attempt.number))


def repair_journal(store: Store) -> None:
    """A call whose record or reply is damaged will be sent again, if a step needs it."""
    for path in list((store.root / _FOLDER).glob(f"*{_ATTEMPT}")):
        try:
            _read_attempt(path)
        except IntegrityError:
            path.with_name(path.name.replace(_ATTEMPT, _REPLY)).unlink(missing_ok=True)
            path.unlink()
    log = AttemptLog(store)
    for attempt in log.all():
        if attempt.reply_sha256 or log.has_reply(attempt):
            log.drop_reply_if_damaged(attempt)


def _read_attempt(path: Path) -> Attempt:
    return envelopes.decode(envelopes.read_bytes(path), Attempt, path)


class AttemptLog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_key: defaultdict[str, dict[int, Attempt]] = defaultdict(dict)
        # Settled charges, plus the ceiling of every attempt with no outcome yet.
        self.committed_usd = 0.0
        self.replied = False  # whether anything outside has ever answered this run
        # By vendor and kind, the highest charge that passed its own ceiling.
        self.overshoots: defaultdict[tuple[str, CallKind], float] = defaultdict(float)
        for attempt in read_attempts(store.root):
            self._remember(attempt)

    def all(self) -> list[Attempt]:
        return [attempt for key in self._by_key for attempt in self.of(key)]

    def of(self, key: str) -> list[Attempt]:
        return list(self._by_key.get(key, {}).values())

    def save(self, attempt: Attempt) -> Attempt:
        self._store.write(attempt.slot, attempt, last=attempt.must_survive)
        self._remember(attempt)
        return attempt

    def save_request(self, attempt: Attempt, request: JsonValue) -> None:
        if not (self._store.root / attempt.request_slot.path).exists():
            self._store.write(
                attempt.request_slot, Payload(body=request), last=attempt.must_survive
            )

    def save_reply(self, attempt: Attempt, raw: JsonValue) -> str:
        return self._store.write(attempt.reply_slot, Payload(body=raw), last=attempt.must_survive)

    def has_reply(self, attempt: Attempt) -> bool:
        return (self._store.root / attempt.reply_slot.path).exists()

    def reply(self, attempt: Attempt) -> tuple[JsonValue, str]:
        """The raw reply and its hash."""
        path = self._store.root / attempt.reply_slot.path
        with envelopes.repairable(self._store.root):
            data = envelopes.read_bytes(path)
            digest = sha256_of(data)
            if attempt.reply_sha256 not in (None, digest):
                raise envelopes.damaged(path, "it does not match its recorded hash")
            return envelopes.decode(data, Payload, path).body, digest

    def drop_reply_if_damaged(self, attempt: Attempt) -> None:
        """What it cost still counts. It becomes a failure older than any generation."""
        try:
            self.reply(attempt)
        except IntegrityError:
            (self._store.root / attempt.reply_slot.path).unlink(missing_ok=True)
            if attempt.charge is not None:
                lost = StoredError(fault="job_lost", cause="Its reply was damaged", next_step="")
                changes = {"reply_sha256": None, "failure": lost, "generation": -1}
                self.save(attempt.model_copy(update=changes))

    def _remember(self, attempt: Attempt) -> None:
        earlier = self._by_key[attempt.key].get(attempt.number)
        self.committed_usd += attempt.usd - (earlier.usd if earlier else 0)
        self._by_key[attempt.key][attempt.number] = attempt
        self.replied |= bool(attempt.reply_sha256 or attempt.job_id)
        if attempt.usd > attempt.ceiling_usd:
            lane = (attempt.vendor, attempt.kind)
            self.overshoots[lane] = max(self.overshoots[lane], attempt.usd)
