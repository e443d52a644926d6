"""A model states what the passages say, one fact at a time."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass

from research_module.contracts.calls import Caller
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.models import Model
from research_module.phases.synthesis.artifacts import Proposal
from research_module.phases.synthesis.claims import Passages, new_claim, quote_claim
from research_module.phases.synthesis.dossier import Dossier
from research_module.phases.synthesis.studio.briefing import (
    clipped,
    instructions,
    lines,
    passage_text,
    plain,
)
from research_module.prompting.ask import Prompt, ask_in_batches
from research_module.prompting.fence import fence
from research_module.prompting.replies import Reply

_FEWEST_CLAIMS = 3
_PASSAGES_PER_CLAIM = 3
_PASSAGES_PER_CALL = 36
_TOKENS_PER_CLAIM = 120
_MOST_PASSAGES_CITED = 3


class AtomicClaim(Reply):
    text: str
    passages: list[int]


class AtomicClaims(Reply):
    claims: list[AtomicClaim]


@dataclass(frozen=True)
class ModelClaimer:
    model: Model
    wanted: int  # for the whole report

    async def __call__(self, caller: Caller, dossier: Dossier, passages: Passages) -> Proposal:
        fruitful = {asked for item in dossier.evidence.values() for asked in item.relevance}
        share = max(_FEWEST_CLAIMS, self.wanted // max(len(fruitful), 1))
        found = await asyncio.gather(
            *(self._claim(caller, dossier, q, items, share) for q, items in passages.items())
        )
        return Proposal(
            written=[claim for each in found for claim in each.written],
            quoted=[claim for each in found for claim in each.quoted],
            uncited=[text for each in found for text in each.uncited],
        )

    async def _claim(
        self, caller: Caller, dossier: Dossier, asked: str, found: Sequence[Evidence], share: int
    ) -> Proposal:
        passages = dict(enumerate(found[: share * _PASSAGES_PER_CLAIM], 1))
        if len(passages) < len(found):
            caller.note("claims drawn from the best passages", kept=len(passages), of=len(found))
        most = min(share, _PASSAGES_PER_CALL // _PASSAGES_PER_CLAIM)
        task = lines(topic=dossier.brief.topic, question=dossier.questions[asked].text)
        prompt = Prompt(
            system=instructions("claims"),
            material=[_fenced(n, passage, dossier) for n, passage in passages.items()],
            task=f"{task}\nMost claims: {most}",
            max_output_tokens=(most + 4) * _TOKENS_PER_CLAIM,
        )
        # A share larger than one call may give is spread over several.
        per_call = max(most, math.ceil(len(passages) * most / share))
        replies = await ask_in_batches(
            caller, self.model, prompt, AtomicClaims, most_items=per_call
        )
        written: list[Claim] = []
        uncited: list[str] = []
        for claim in (claim for reply in replies for claim in reply.claims if plain(claim.text)):
            cited = [passages[n] for n in claim.passages if n in passages][:_MOST_PASSAGES_CITED]
            if cited:
                written.append(new_claim(plain(claim.text), cited, asked))
            else:
                uncited.append(plain(claim.text))
        failed = not replies or (uncited and not written)
        quoted = [quote_claim(passage, asked) for passage in found[:share]] if failed else []
        return Proposal(written=written, quoted=quoted, uncited=uncited)


def _fenced(number: int, passage: Evidence, dossier: Dossier) -> str:
    title = dossier.sources[passage.source_id].title
    place = dict.fromkeys([title, *passage.headings[-2:]])
    return fence(passage_text(passage), n=number, title=clipped(" > ".join(place), 200))
