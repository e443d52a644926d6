"""A caller with no journal, for testing adapters and judgements on their own."""

from dataclasses import dataclass, field


@dataclass
class MemoryJob:
    id: str | None = None

    def started(self, job_id):
        self.id = job_id


@dataclass
class DirectCaller:
    calls: list = field(default_factory=list)
    charges: list = field(default_factory=list)
    rejected: list = field(default_factory=list)
    degraded: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    notes: list = field(default_factory=list)

    async def call(self, call, label=""):
        self.calls.append(call)
        raw = await call.send(MemoryJob())
        self.charges.append(call.charge(raw))
        return call.parse(raw)

    def reject(self, call, label=""):
        self.rejected.append(call)

    def degrade(self, error):
        self.degraded.append(error)

    def warn(self, message):
        self.warnings.append(message)

    def note(self, message, **details):
        self.notes.append(message)

    def progress(self, what, done, total):
        pass
