"""What the stand-in says, whichever vendor it speaks as."""

import hashlib
import json
import threading
from dataclasses import dataclass

from tests.stand_in.exchange import Rejection
from tests.stand_in.registry import Prompt, answer
from tests.stand_in.words import count_tokens, falsify

_PROSE = "That is a broad question, and there is a good deal to be said on every side of it."
# USD per million output tokens, by a word in the model's id, for reporting a fixed cost.
_OUTPUT_RATES = {
    "opus-4": 25, "sonnet-4": 15, "haiku-4": 5, "opus-5": 20, "sonnet-5": 10, "haiku-5": 0.5,
    "sol": 10, "terra": 5, "luna": 0.5, "flash": 3.75, "hydrogen": 7.5, "deep-research": 12,
}  # fmt: skip


@dataclass(frozen=True)
class Usage:
    input: int
    output: int
    cached: int = 0
    searches: int = 0


@dataclass(frozen=True)
class Completion:
    text: str
    stop: str  # done, truncated or refusal
    usage: Usage


@dataclass(frozen=True)
class Finding:
    statement: str
    quote: str
    url: str
    title: str
    published: str | None


@dataclass(frozen=True)
class Research:
    query: str
    findings: list[Finding]
    usage: Usage
    opening: str


@dataclass
class Job:
    running: dict
    finished: dict
    polls: int = 0
    cancelled: bool = False


class Mind:
    def __init__(self, behaviour, site):
        self.behaviour = behaviour
        self.site = site
        self.jobs = {}
        self._prefixes = set()
        self._lock = threading.Lock()

    def check_model(self, model):
        if model in self.behaviour.retired:
            raise Rejection("unknown_model", model)

    def complete(self, request, *, model, system, user, limit, prefix=""):
        self.check_model(model)
        read = count_tokens(system + user)
        if read > (self.behaviour.context_tokens or 1_000_000):
            raise Rejection("too_large")
        reply = _PROSE
        if request.schema and request.fault != "prose":
            reply = answer(Prompt(system, user, request.schema, model, self.behaviour.lying))
        text = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
        stop = "done"
        if request.fault == "think":
            text = f"<think>try {{x}}</think>\n```json\n{text}\n```"
        elif request.fault == "refusal":
            text, stop = "", "refusal"
        elif request.fault == "truncated" or count_tokens(text) > limit:
            text, stop = text[: min(len(text) // 2, limit)], "truncated"
        cached = count_tokens(prefix) if self._seen(model, prefix) else 0
        return Completion(text, stop, self._usage(model, read, count_tokens(text), cached, 0))

    def research(self, request, *, model, prompt):
        self.check_model(model)
        hits = [] if request.fault == "no_sources" else self.site.search(prompt, 5)
        findings = [
            Finding(self._state(hit.snippet), hit.snippet, hit.url, hit.title, hit.published)
            for hit in hits
        ]
        if findings and self.behaviour.lying:
            invented = "Zorblatt Industries cut the cost by 93% in 2025."
            url = f"{self.site.url}/never-published.html"
            findings.append(Finding(invented, "", url, "Zorblatt annual report", None))
        written = 60 + sum(count_tokens(finding.statement) for finding in findings)
        read = count_tokens(prompt) + 1200 * len(findings)
        opening = "Here is what the sources say.\n\n" if findings else _PROSE
        return Research(prompt[:120], findings, self._usage(model, read, written, 0, 1), opening)

    def start_job(self, request, id_form, running, finished):
        """The reply to a create call. `id_form` has a `{}` for the part that differs."""
        with self._lock:
            serial = hashlib.sha256(f"{len(self.jobs)}{request.text}".encode()).hexdigest()
            job_id = id_form.format(serial[:24])
            self.jobs[job_id] = Job({**running, "id": job_id}, {**finished, "id": job_id})
        return self.jobs[job_id].running

    def poll_job(self, request, job_id):
        job = self._job(request, job_id)
        job.polls += 1
        if job.cancelled:
            return {**job.running, "status": "cancelled"}
        if job.polls <= self.behaviour.job_polls:
            return {**job.running, "status": "in_progress"}
        return job.finished

    def cancel_job(self, request, job_id):
        job = self._job(request, job_id)
        job.cancelled = True
        return {**job.running, "status": "cancelled"}

    def _job(self, request, job_id):
        if job_id not in self.jobs or request.fault == "job_expired":
            raise Rejection("not_found", f"No job with id '{job_id}' was found.")
        return self.jobs[job_id]

    def _state(self, snippet):
        return falsify(snippet) if self.behaviour.lying else snippet

    def _seen(self, model, prefix):
        with self._lock:
            seen = (model, prefix) in self._prefixes
            self._prefixes.add((model, prefix))
        return seen and bool(prefix)

    def _usage(self, model, read, written, cached, searches):
        rate = next((rate for word, rate in _OUTPUT_RATES.items() if word in model), None)
        if self.behaviour.cost_usd is not None and rate:
            return Usage(0, round(self.behaviour.cost_usd * 1e6 / rate))
        return Usage(read, self.behaviour.output_tokens or written, cached, searches)
