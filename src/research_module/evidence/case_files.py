"""What verifiers read: claims that share a passage come together, so that it is sent once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from research_module.evidence.examination import coverage
from research_module.evidence.examiner import OpenCase
from research_module.evidence.passages import Passage
from research_module.prompting.fence import fence

MOST_CLAIMS_PER_FILE = 6
_MOST_PASSAGES = 4
_PASSAGE_CHARACTERS = 900
_CONTEXT_CHARACTERS = 120
_COUNTER_CHARACTERS = 280
_SAME_SUBJECT = 0.6


@dataclass
class _File:
    passages: dict[Passage, None] = field(default_factory=dict[Passage, None])
    claims: list[tuple[int, OpenCase, list[Passage]]] = field(
        default_factory=list[tuple[int, OpenCase, list[Passage]]]
    )


def case_files(cases: Sequence[OpenCase]) -> list[str]:
    """Each can be judged on its own. Claims are numbered from 1, in the order given."""
    files: list[_File] = []
    holding: dict[Passage, _File] = {}
    for number, case in enumerate(cases, 1):
        passages = _passages(case)
        held = (holding[passage] for passage in passages if passage in holding)
        file = next((f for f in held if len(f.claims) < MOST_CLAIMS_PER_FILE), None)
        if file is None:
            files.append(file := _File())
        file.passages |= dict.fromkeys(passages)
        file.claims.append((number, case, passages))
        holding |= dict.fromkeys(passages, file)
    numbers = {passage: number for number, passage in enumerate(holding, 1)}
    return [_written(file, numbers) for file in files]


def _passages(case: OpenCase) -> list[Passage]:
    examination = case.examination
    if len(examination.passages) <= 2 or not examination.matches:
        return list(examination.passages[:_MOST_PASSAGES])
    return examination.support(_MOST_PASSAGES)


def _written(file: _File, numbers: dict[Passage, int]) -> str:
    shown = {(passage.reader, passage.start, passage.end) for passage in file.passages}
    items: list[str] = []
    for passage in file.passages:
        repeats = passage.previous is not None and (passage.reader, *passage.previous) in shown
        text = passage.spelt_out() if repeats else _in_context(passage)
        items.append(fence(text, limit=_PASSAGE_CHARACTERS, n=numbers[passage], **_date(passage)))
    countered: set[Passage] = set()
    for number, case, passages in file.claims:
        cites = ",".join(str(numbers[passage]) for passage in passages)
        items.append(fence(case.examination.claim.text, claim=number, cites=cites))
        counter = _counter_evidence(case)
        if counter and counter not in countered:
            countered.add(counter)
            text = f"[{counter.reader.source.title[:60]}] {counter.spelt_out()}"
            items.append(fence(text, limit=_COUNTER_CHARACTERS, against=number, **_date(counter)))
    return "\n".join(items)


def _date(passage: Passage) -> dict[str, str]:
    published = passage.reader.source.published
    return {"date": published.isoformat()} if published else {}


def _in_context(passage: Passage) -> str:
    frame = [part.text for part in passage.frame if part.text]
    place = " > ".join(dict.fromkeys(frame[:1] + frame[1:][-2:]))[:_CONTEXT_CHARACTERS]
    before = passage.before.text if passage.before else ""
    if len(before) > _CONTEXT_CHARACTERS:
        before = f"{before[:_CONTEXT_CHARACTERS]}…"
    context = ": ".join(filter(None, (place, before)))
    return f"[{context}] {passage.spelt_out()}" if context else passage.spelt_out()


def _counter_evidence(case: OpenCase) -> Passage | None:
    """The closest passage of another source that is on the same subject and is no mere copy."""
    claim = case.examination.claim
    own = {passage.sentence.keys for passage in case.examination.passages}
    negated = any(token.is_negative for token in claim.tokens)

    def differs(passage: Passage) -> bool:
        flipped = negated != any(token.is_negative for token in passage.sentence.tokens)
        return flipped or not (passage.sentence.keys in own or claim.keys <= passage.sentence.keys)

    close = [p for p in case.elsewhere if coverage(claim, [p]) >= _SAME_SUBJECT and differs(p)]
    return max(close, key=lambda passage: len(claim.keys & passage.sentence.keys), default=None)
