"""What the entailment model reads of a source: the closest passages, their setting, and more."""

from research_module.evidence.examination import Examination
from research_module.evidence.passages import Passage

_PASSAGES = 3
# In characters.
_NARROW, _WIDE = 900, 1500
_BEFORE, _AFTER, _SETTING, _TITLE = 450, 350, 1200, 120


def narrow_premise(examination: Examination) -> str:
    """With only as much context as supplies words of the claim."""
    passages = sorted(examination.support(_PASSAGES), key=lambda passage: passage.start)
    wanted = examination.claim.keys.difference(*(passage.sentence.keys for passage in passages))
    context = [part for part in passages[0].context if part is not passages[0].header]
    lines = [f"{part.text.rstrip('.')}." for part in context if wanted & part.keys]
    lines += [passage.spelt_out() for passage in passages]
    return " ".join(dict.fromkeys(lines))[:_NARROW]


def wide_premise(examination: Examination) -> str:
    chosen: list[Passage] = []
    room = _WIDE
    for passage in dict.fromkeys([*examination.support(_PASSAGES + 2), *examination.passages]):
        if len(passage.spelt_out()) <= room or not chosen:
            chosen.append(passage)
            room -= len(passage.spelt_out()) + 1
    chosen.sort(key=lambda passage: passage.start)
    return " ".join(dict.fromkeys(passage.spelt_out() for passage in chosen))[:_WIDE]


def setting_of(passage: Passage) -> str:
    """The source's first line, and the unbroken text around the passage."""
    around = passage.reader.in_span(max(0, passage.start - _BEFORE), passage.end + _AFTER)
    first, more, _ = passage.reader.document.text.partition("\n")
    title = f"{first[:_TITLE]}. " if more and around[0].start else ""
    return title + " ".join(each.spelt_out() for each in around)[:_SETTING]
