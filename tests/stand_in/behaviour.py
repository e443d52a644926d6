"""What the stand-in can be told to do."""

import random
from dataclasses import dataclass, field

FAULTS = {
    "rate_limit": "a 429 with Retry-After",
    "server_error": "a 500",
    "overloaded": "a 529 or 503",
    "auth": "a rejected key",
    "quota": "an empty account",
    "too_large": "a prompt over the context window",
    "unknown_model": "a retired model",
    "cut": "the connection drops halfway through the reply",
    "early_end": "a stream ends cleanly before its last events",
    "error_event": "a stream ends with an event that says the prompt is too long",
    "hang": "no reply until the fault is cleared",
    "bad_json": "a 200 whose body is not JSON",
    "prose": "the model ignores the schema",
    "think": "the JSON comes after a <think> block and inside a code fence",
    "truncated": "the reply stops at its length limit",
    "refusal": "the model declines",
    "no_sources": "a researcher answers from memory, or a search finds nothing",
    "pause": "Claude pauses its turn",
    "job_failed": "a background job ends as failed",
    "job_expired": "a poll finds no such job",
}


@dataclass
class Fault:
    """Strikes the requests that match every condition given.

    With neither `vendor` nor `action`, it spares the search engine and the pages.
    """

    kind: str
    vendor: str | None = None  # anthropic, openai, gemini, perplexity, compat or web
    action: str | None = None  # model, research, poll, cancel, models, search or page
    title: str | None = None  # of the schema
    contains: str | None = None  # in the path or the body
    nth: int | None = None  # only this match, counted from 1
    after: int = 0  # spare this many matches first
    times: int | None = None
    rate: float = 1.0
    retry_after: float = 1
    matched: int = 0
    struck: int = 0

    def __post_init__(self):
        if self.kind not in FAULTS:
            raise ValueError(f"{self.kind!r} is not one of: {', '.join(FAULTS)}")

    def strikes(self, request, seed):
        if not self._matches(request):
            return False
        self.matched += 1
        strikes = (
            self.nth in (None, self.matched)
            and self.matched > self.after
            and (self.times is None or self.struck < self.times)
            and random.Random(f"{seed}/{self.kind}/{self.matched}").random() < self.rate
        )
        self.struck += strikes
        return strikes

    def _matches(self, request):
        if request.vendor == "web" and not (self.vendor or self.action):
            return False
        return (
            self.vendor in (None, request.vendor)
            and self.action in (None, request.action)
            and self.title in (None, request.title)
            and (self.contains is None or self.contains in request.text)
        )


@dataclass(slots=True)
class Behaviour:
    delay: float = 0.0  # seconds before each model or research reply
    shuffle: float = 0.0  # up to this many more, by the seed, before any reply
    seed: int = 0
    lying: bool = False
    context_tokens: int | None = None
    cost_usd: float | None = None  # what each paid call reports
    output_tokens: int | None = None  # what each paid call reports
    job_polls: int = 0  # how many polls find a job still running
    json_schema: bool = True  # whether Chat Completions accepts that response format
    retired: list[str] = field(default_factory=list)  # model ids
    faults: list[Fault] = field(default_factory=list)

    def seconds_before(self, request):
        fixed = self.delay if request.action in ("model", "research") else 0.0
        return fixed + self.shuffle * random.Random(f"{self.seed}/{request.text}").random()

    def fault_for(self, request):
        return next((fault for fault in self.faults if fault.strikes(request, self.seed)), None)
