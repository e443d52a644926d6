"""The forms of English irregular words, which no stemmer brings together."""

from research_module.text.terms import stem

# Forms that are also other words (found, left, saw, bit) would do more harm than good.
_FORMS = """become became, begin began begun, born birth, break broke broken, bring brought,
    build built, buy bought, catch caught, child children, choose chose chosen, come came,
    deal dealt, die death, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen,
    feed fed, fight fought, fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen,
    grow grew grown, hear heard, hide hid hidden, hold held, keep kept, lead led, lend lent,
    lose lost loss, man men, meet met, mouse mice, pay paid, ride rode ridden, run ran,
    seek sought, sell sold, send sent, shoot shot, sing sang sung, sink sank sunk, sleep slept,
    speak spoke spoken, spend spent, stand stood, steal stole stolen, strike struck, teach taught,
    throw threw thrown, tooth teeth, wear wore worn, wife wives, win won, withdraw withdrew
    withdrawn, woman women, write wrote written"""
_BY_STEM = {stem(form): entry.split() for entry in _FORMS.split(",") for form in entry.split()}


def other_forms(word: str) -> list[str]:
    return [form for form in _BY_STEM.get(stem(word), []) if form != word]
