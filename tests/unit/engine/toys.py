import asyncio
from dataclasses import dataclass, field

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.calls import Call, Charge
from research_module.contracts.errors import ResearchError


class Note(Artifact):
    artifact_kind = "note"

    text: str


def slot(name):
    return Slot(f"notes/{name}.json", Note)


@dataclass
class Vendor:
    """Answers with the question in capitals, after raising the errors it was given."""

    errors: list = field(default_factory=list)
    delay: float = 0
    sent: list = field(default_factory=list)
    billed: float = 0

    def call(self, question, *, ceiling=0.0, cost=0.0, **more):
        async def send(_job):
            self.sent.append(question)
            await asyncio.sleep(self.delay)
            if self.errors:
                raise self.errors.pop(0)
            self.billed += cost
            return {"text": question.upper()}

        fields = {
            "kind": "model",
            "vendor": "toy",
            "request": question,
            "send": send,
            "parse": lambda raw: raw["text"],
            "ceiling_usd": ceiling,
            "charge": lambda _raw: Charge(usd=float(cost)),
        }
        return Call(**{**fields, **more})


async def asking(run, name, call, label=""):
    """A step that makes one call, and degrades if it fails."""

    async def work(step):
        try:
            return Note(text=await step.call(call, label))
        except ResearchError as error:
            step.degrade(error)
            return Note(text=f"failed: {error.category}")

    return (await run.step(name, slot(name), work)).text
