"""Independent model verifiers, who vote on the claims that code has not settled."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from research_module.contracts.calls import Caller
from research_module.contracts.errors import ServiceError
from research_module.contracts.evidence import Vote
from research_module.contracts.gate import Ruling
from research_module.contracts.models import Model
from research_module.evidence.case_files import MOST_CLAIMS_PER_FILE, case_files
from research_module.evidence.examiner import OpenCase
from research_module.evidence.rulings import ruling
from research_module.prompting.ask import Prompt, ask_in_batches
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt

_FILES_PER_BATCH = 25
_TOKENS_PER_FINDING = 50
_LONGEST_REASON = 240
# From this many characters on, waiting for the vendor's cache saves more than it delays.
_WORTH_CACHING = 16_000
_TASK = (
    "Give a finding for every claim. Give a reason of one short sentence unless it is supported."
)


class ClaimFinding(Reply):
    claim: int
    finding: Literal["supported", "unsupported", "contradicted"]
    reason: str


class Verification(Reply):
    findings: list[ClaimFinding]


class Verifiers:
    def __init__(self, model: Model, *, votes: int, refutations: int) -> None:
        self._model = model
        self._votes = votes
        self._refutations = min(refutations, votes)

    async def judge(self, caller: Caller, cases: Sequence[OpenCase]) -> list[Ruling]:
        most_claims = min(len(cases), _FILES_PER_BATCH * MOST_CLAIMS_PER_FILE)
        prompt = Prompt(
            system=load_prompt(__file__, "verify"),
            material=await asyncio.to_thread(case_files, cases),
            task=_TASK,
            max_output_tokens=200 + _TOKENS_PER_FINDING * most_claims,
            shared=self._votes > 1,
        )
        ballots: list[dict[int, ClaimFinding]] = []
        if sum(map(len, prompt.material)) >= _WORTH_CACHING:
            ballots.append(await self._ballot(caller, prompt, 0, len(cases)))
        rest = range(len(ballots), self._votes)
        ballots += await asyncio.gather(
            *(self._ballot(caller, prompt, n, len(cases)) for n in rest)
        )
        return [
            self._tally(case, [ballot[number] for ballot in ballots if number in ballot])
            for number, case in enumerate(cases, 1)
        ]

    async def _ballot(
        self, caller: Caller, prompt: Prompt, voter: int, claims: int
    ) -> dict[int, ClaimFinding]:
        label = f"vote {voter + 1}"
        replies = await ask_in_batches(
            caller, self._model, prompt, Verification, label=label, most_items=_FILES_PER_BATCH
        )
        findings = [finding for reply in replies for finding in reply.findings]
        # A verifier who answers twice is held to the refutation.
        findings.sort(key=lambda finding: finding.finding != "supported")
        ballot = {finding.claim: finding for finding in findings if 1 <= finding.claim <= claims}
        if replies and not ballot:
            cause = f"{self._model.spec} gave no finding on any of the claims it was to verify"
            caller.degrade(ServiceError("invalid_reply", cause, "Try a stronger --model."))
        return ballot

    def _tally(self, case: OpenCase, findings: Sequence[ClaimFinding]) -> Ruling:
        passage = case.examination.passage
        votes = [Vote(refuted=f.finding != "supported", reason=_reason(f)) for f in findings]
        against = [finding for finding in findings if finding.finding != "supported"]
        if len(against) >= self._refutations:
            return ruling(against[0].finding, _reason(against[0]), passage, votes)
        if len(votes) < self._votes:
            reason = f"Only {len(votes)} of {self._votes} verifiers answered."
            return ruling("unchecked", reason if votes else "No verifier answered.", passage, votes)
        if against:
            reason = f"{len(against)} of {len(votes)} verifiers objected: {_reason(against[0])}"
            return ruling("disputed", reason, passage, votes)
        return ruling("supported", "It passed the code checks and every verifier.", passage, votes)


def _reason(finding: ClaimFinding) -> str:
    if finding.finding == "supported":
        return ""
    return (
        " ".join(finding.reason.split())[:_LONGEST_REASON]
        or f"A verifier found it {finding.finding}."
    )
