"""Gives a change its type, its score and the advice of the kind's file."""

from research_module.contracts.mission import Advice, Score
from research_module.missions.facts.fact import Change
from research_module.missions.kind import Kind, Rule, SignalType, Turn, Wording, fill

_FALLBACK_CONFIDENCE = 0.6
_NOVELTY_OF_A_RETURN = 0.6
_SLIGHTEST_SHARE = 0.5  # of its type's weight, for a change of no magnitude


def classify(change: Change, place: str, kind: Kind) -> Rule:
    text = f"{change.label}\n{change.before}\n{change.after}"
    for rule in kind.rules:
        followed = rule.type in kind.types or rule.type in kind.ignores
        if followed and rule.fits(change.nature, text, place):
            return rule
    return Rule(type=kind.fallback, confidence=_FALLBACK_CONFIDENCE)


def score(change: Change, rule: Rule, kind: Kind, *, seen_before: bool) -> Score:
    weight = kind.types[rule.type].weight
    impact = weight * (_SLIGHTEST_SHARE + (1 - _SLIGHTEST_SHARE) * change.magnitude)
    novelty = _NOVELTY_OF_A_RETURN if seen_before else 1.0
    reasons = [
        f"{rule.type} weighs {weight:g} in this kind",
        _size(change),
        "back to a value seen before" if seen_before else "not seen before",
        f"typed by {_grounds(rule)}",
    ]
    return Score(
        value=round(100 * impact * rule.confidence * novelty),
        impact=round(impact, 2),
        confidence=rule.confidence,
        novelty=novelty,
        reason="; ".join(reasons),
    )


def advise(change: Change, signal_type: SignalType, subject: str) -> Advice:
    turn = _turn(change)
    special = signal_type.when.get(turn, Wording()) if turn else Wording()

    def line(name: str) -> str:
        return fill(getattr(special, name) or getattr(signal_type, name), subject=subject)

    return Advice(
        impact=line("impact"),
        action=line("action"),
        owner=signal_type.owner,
        talk_track=line("say"),
        opportunity=line("opportunity"),
        unless=line("unless"),
    )


def _turn(change: Change) -> Turn | None:
    if change.action != "changed":
        return change.action
    if not change.percent:
        return None
    return "up" if change.percent > 0 else "down"


def _size(change: Change) -> str:
    if change.percent:
        return f"the figure moved {change.percent:+.0f}%"
    size = (
        "large" if change.magnitude >= 0.7 else "moderate" if change.magnitude >= 0.4 else "small"
    )
    noun = {"added": "addition", "removed": "removal", "changed": "change"}[change.action]
    return f"a {size} {noun}"


def _grounds(rule: Rule) -> str:
    grounds = {"its form": rule.natures, "its place": rule.where, "its wording": rule.words}
    return " and ".join(name for name, given in grounds.items() if given) or "default"
