"""The two outputs that every kind has: the digest, and the full list of changes behind it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from research_module.contracts.mission import Entry, Output, Section, Signal
from research_module.missions.memory import unread_sources
from research_module.missions.outputs.fitting import fit, limited
from research_module.missions.outputs.material import Material
from research_module.missions.outputs.moves import advised, entry_of, headline
from research_module.missions.outputs.wording import clip
from research_module.text.counting import counted

_TWO_PAGES = 880  # words
_MOST_SIGNALS = 40
_MOST_UNREAD = 8
_MOST_KNOWN = 12
_MOST_HIGHLIGHTS = 4
_MOST_NAMED = 6
_SUMMARY_WORDS = 35


def digest(material: Material, others: Sequence[Output]) -> Output:
    memory = material.memory
    signals = [s for s in memory.latest_signals if material.reviews.get(s.id) != "dismissed"]
    sections = [Section(heading="Bottom line", entries=list(_bottom_line(material, signals)))]
    if signals:
        sections += [_next_step(signals[0]), _changes(signals), _follow_ups(signals)]
    elif memory.is_baseline:
        sections += list(_highlights(others))[:_MOST_HIGHLIGHTS]
    sections += [limited(_unread(material), _MOST_UNREAD), _elsewhere(material, others)]
    output = Output(
        name="digest",
        role="digest",
        title=f"{material.name}: digest of {material.today}",
        sections=[s for s in sections if s.entries or s.rows or s.note],
    )
    return fit(output, _TWO_PAGES, longest_quote=_TWO_PAGES)


def changes(material: Material) -> Output:
    signals = [
        Entry(
            lead=f"{s.subject}, {s.type}",
            text=s.summary,
            before=s.before,
            after=s.after,
            url=s.url,
            detail=f"{s.id}, score {s.score.value}: {s.score.reason}",
            signal_ids=[s.id],
        )
        for s in material.memory.latest_signals
    ]
    noise = [
        Entry(lead=n.subject, text=n.reason, before=n.before, after=n.after, url=n.url)
        for n in material.memory.suppressed
    ]
    return Output(
        name="changes",
        role="changes",
        title=f"{material.name}: every change of {material.today}",
        sections=[
            Section(heading="Signals", entries=signals, note="" if signals else "None."),
            Section(heading="Set aside as noise", entries=noise, note="" if noise else "None."),
            *(section for section in [_unread(material)] if section.entries),
        ],
    )


def _bottom_line(material: Material, signals: Sequence[Signal]) -> Iterator[Entry]:
    unread = len(unread_sources(material.memory, material.mission))
    read = counted(len(material.mission.watch) - unread, "source")
    caveat = f" {counted(unread, 'source')} could not be read." if unread else ""
    if signals:
        subjects = _named([name for name, _ in Counter(s.subject for s in signals).most_common()])
        counts = Counter(signal.type for signal in signals).most_common()
        types = ", ".join(f"{n} {name}" if len(counts) > 1 else name for name, n in counts)
        top = signals[0]
        yield Entry(text=f"{counted(len(signals), 'change')} at {subjects} ({types}).{caveat}")
        yield Entry(
            lead=f"Most important, {top.subject}" if len(signals) > 1 else top.subject,
            text=clip(headline(top), _SUMMARY_WORDS),
            impact=top.advice.impact,
            signal_ids=[top.id],
        )
    elif unread == len(material.mission.watch):
        yield Entry(text="No source could be read, so it is not known whether anything changed.")
    elif material.memory.is_baseline:
        yield Entry(text=f"Baseline of {read} stored. Later runs report what changes.{caveat}")
    else:
        yield Entry(text=f"No material change in {read}.{caveat}")
        for last in material.memory.signals[-1:]:
            yield Entry(text=f"The last signal was on {last.seen}; its digest is in ../digests/.")


def _highlights(others: Sequence[Output]) -> Iterator[Section]:
    """What a baseline has to show: of each output its first table, or else its first entries."""
    for output in others:
        filled = [s for s in output.sections if s.rows] + [s for s in output.sections if s.entries]
        for section in filled[:1]:
            heading = ": ".join(filter(None, [output.subject, section.heading]))
            yield limited(section, _MOST_KNOWN).model_copy(update={"heading": heading})


def _next_step(top: Signal) -> Section:
    action = advised(Entry(), top).action
    entries = [Entry(action=action, signal_ids=[top.id]), Entry(unless=top.advice.unless)]
    return Section(heading="What to do", entries=[e for e in entries if e.unless or e.action])


def _changes(signals: Sequence[Signal]) -> Section:
    entries: list[Entry] = []
    for signal in signals:
        impact = signal.advice.impact if signal.advice.impact != signals[0].advice.impact else ""
        update = {"detail": f"score {signal.score.value}", "impact": impact}
        entries.append(entry_of(signal).model_copy(update=update))
    return limited(without_repeats(Section(heading="What changed", entries=entries)), _MOST_SIGNALS)


def without_repeats(section: Section) -> Section:
    """Advice that holds for several entries is given at the first."""
    said: set[str] = set()
    entries: list[Entry] = []
    for entry in section.entries:
        lines = {"impact": entry.impact, "action": entry.action, "say": entry.say}
        entries.append(entry.model_copy(update={k: "" for k, v in lines.items() if v in said}))
        said |= set(lines.values())
    return section.model_copy(update={"entries": entries})


def _follow_ups(signals: Sequence[Signal]) -> Section:
    entries = [
        Entry(
            lead=done.question,
            text=clip(done.answer, 2 * _SUMMARY_WORDS) or "It gave no report.",
            detail=f"research {'show report' if done.answer else 'status'} {done.run_id}",
        )
        for done in {s.follow_up.run_id: s.follow_up for s in signals if s.follow_up}.values()
    ]
    return Section(heading="Follow-up research", entries=entries)


def _unread(material: Material) -> Section:
    entries = [
        Entry(
            lead=unread.subject,
            text=unread.reason,
            url=unread.url,
            detail=f"{unread.times} runs in a row" if unread.times > 1 else "",
        )
        for unread in unread_sources(material.memory, material.mission)
    ]
    return Section(heading="Could not be read", entries=entries)


def _elsewhere(material: Material, others: Sequence[Output]) -> Section:
    noise = len(material.memory.suppressed)
    held = ["every signal in full"] if material.memory.latest_signals else []
    held += [f"{counted(noise, 'difference')} set aside as noise"] if noise else []
    names = _named([f"{output.name}.md" for output in others])
    notes = [f"changes.md has {' and '.join(held)}." * bool(held), names and f"See also {names}."]
    note = " ".join(filter(None, notes))
    return Section(heading="More", note=note)


def _named(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
