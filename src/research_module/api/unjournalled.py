"""A caller for work that belongs to no run, and so must cost nothing."""

from research_module.contracts.calls import Call
from research_module.contracts.errors import ResearchError


class Unjournalled:
    """Makes free fetches outside any run. It is its own job, which never has an id."""

    id = None

    async def call[T](self, call: Call[T], label: str = "") -> T:
        return call.parse(await call.send(self))

    def started(self, job_id: str) -> None: ...

    def reject[T](self, call: Call[T], label: str = "") -> None: ...

    def degrade(self, error: ResearchError) -> None: ...

    def warn(self, message: str) -> None: ...

    def note(self, message: str, **details: object) -> None: ...

    def progress(self, what: str, done: int, total: int) -> None: ...
