"""Grades each claim by how many independent sources state it, and what kind they are."""

from collections.abc import Mapping, Sequence

from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.sources import SourceText
from research_module.evidence.corroboration import Corroborator
from research_module.evidence.independence import Voices
from research_module.evidence.primary import is_primary
from research_module.text.terms import words

_MOST_VOICES = 4  # more citations add nothing for a reader
_COPIED_SENTENCE = 25  # words; two writers do not arrive at the same sentence of this length


def grade(
    claims: Sequence[Claim],
    evidence: Mapping[str, Evidence],
    texts: Mapping[str, SourceText],
    voices: Voices,
) -> list[Claim]:
    """The same claims, with corroborating evidence added and tier and source count set."""
    grader = _Grader(evidence, texts, voices)
    return [claim if claim.tier == "blue" else grader.grade(claim) for claim in claims]


class _Grader:
    def __init__(
        self, evidence: Mapping[str, Evidence], texts: Mapping[str, SourceText], voices: Voices
    ) -> None:
        self._evidence = evidence
        self._texts = texts
        self._voices = voices
        self._corroborator = Corroborator(evidence, texts)

    def grade(self, claim: Claim) -> Claim:
        cited = [self._evidence[i] for i in claim.evidence_ids if i in self._evidence]
        added = self._corroboration(claim, cited)
        usable = [item for item in cited + added if self._is_usable(item)]
        read = [item for item in usable if self._texts[item.source_id].source.access != "excerpt"]
        stating = self._stating_it_all(claim, read)
        green = any(map(self._is_primary, stating)) or self._count(stating) > 1
        return claim.model_copy(
            update={
                "tier": "green"
                if green or (read and all(map(self._is_primary, usable)))
                else "yellow",
                "evidence_ids": [*claim.evidence_ids, *(item.id for item in added)],
                "independent_sources": self._count(usable),
            }
        )

    def _corroboration(self, claim: Claim, cited: list[Evidence]) -> list[Evidence]:
        added: list[Evidence] = []
        voices = self._count(cited)
        for item in self._corroborator.candidates(claim.text):
            is_new = voices < _MOST_VOICES and self._count([*cited, *added, item]) > voices
            if is_new and self._is_usable(item) and self._corroborator.confirms(claim.text, item):
                added.append(item)
                voices += 1
        return added

    def _stating_it_all(self, claim: Claim, items: list[Evidence]) -> list[Evidence]:
        """Two sources that give half of a claim each do not confirm one another."""
        if len({item.source_id for item in items}) < 2:
            return items
        return [item for item in items if self._corroborator.covers(claim.text, item)]

    def _count(self, items: Sequence[Evidence]) -> int:
        voice_of_wording: dict[str, str] = {}
        for item in items:
            wording = words(item.quote)
            key = " ".join(wording) if len(wording) >= _COPIED_SENTENCE else item.id
            voice_of_wording.setdefault(key, self._voices.of(item.source_id))
        return len(set(voice_of_wording.values()))

    def _is_usable(self, item: Evidence) -> bool:
        text = self._texts.get(item.source_id)
        return text is not None and text.source.retraction != "retracted"

    def _is_primary(self, item: Evidence) -> bool:
        reprinted = item.source_id in self._voices.reprinted
        return is_primary(self._texts[item.source_id], reprinted=reprinted)
