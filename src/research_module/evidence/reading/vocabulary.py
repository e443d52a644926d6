"""Words that carry no claim, words that mean the same, and words that mean the opposite."""

from research_module.text.terms import fold, stem

UP, DOWN = "↑", "↓"

# Narrower than a search engine's stop words: "all", "only", "before" and "must" are claims.
FUNCTION_WORDS = frozenset(
    fold(
        "a an the of in on at to for from by with as and or but nor is are was were be been being "
        "am has have had having do does did it its they their them he his him she her we our us i "
        "my you your this that these those there which who whom whose also then so such into per "
        "than while whereas when where however moreover furthermore additionally meanwhile "
        "although though yet still thus indeed s will would between "
        "的 了 在 是 和 与 及 并 也 为 于 其 该 这 而 但 已 将 有 从 至 到 达 个"
    ).split()
)
# Kept apart, because "war", "die" and "Pro" say something in English.
GERMAN_FUNCTION_WORDS = frozenset(
    fold(
        "der die das den dem des ein eine einer eines einem einen und oder aber ist sind war waren "
        "wird werden wurde wurden hat haben hatte hatten im am um auf von vom zu zum zur mit für "
        "bei beim aus als es sie er sich dass auch pro jedoch"
    ).split()
)

_SYNONYMS = {
    UP: "grow grew grown growth rise rose risen increase climb jump surge soar gain up "
    "stieg stiegen steigt gestiegen wuchs wuchsen wächst gewachsen anstieg "
    "增长 增加 上升 上涨 提高 増加 上昇 増え 成長",
    DOWN: "fall fell fallen drop decline decrease shrink shrank shrunk plunge slump dip down "
    "sank sanken sinkt gesunken fiel fielen gefallen schrumpfte rückgang "
    "下降 减少 下跌 下滑 降低 減少 低下 下落 減っ",
    "say": "say said state stated tell told according wrote sagte erklärte 表示",
    "buy": "buy bought acquire acquisition purchase übernahm übernommen kaufte 收购 買収",
    "sell": "sell sold verkaufte verkauft 出售 売却",
    "cost": "cost price priced fee charge kostet kosten preis",
    "begin": "begin began begun start",
    "win": "win won",
    "lose": "lose lost",
    "make": "make made",
    "build": "build built",
    "pay": "pay paid",
    "take": "take took taken",
    "run": "run ran",
    "hold": "hold held",
    "lead": "lead led",
    "leave": "leave left",
    "employ": "employ employee staff",
    "month": "month monthly",
    "year": "year yearly annual annually",
}
_SAME = {stem(fold(word)): key for key, words in _SYNONYMS.items() for word in words.split()}
UNSPACED_TERMS = [word for word in " ".join(_SYNONYMS.values()).split() if word > "\u3000"]


def key_of(word: str) -> str:
    """What a word is compared by."""
    folded = fold(word).removesuffix("'s")
    stemmed = stem(folded.replace(".", "") if folded.endswith(".") else folded)
    return _SAME.get(stemmed, stemmed)


def keys_of(words: str) -> frozenset[str]:
    return frozenset(map(key_of, words.split()))


# A statement may add these to its source's wording and still say nothing more.
LIGHT = keys_of(
    "say report note add announce company firm plan tier include offer provide come reach stand "
    "stood total amount hold operate get give contrast addition example overall "
    "group year "
    "unternehmen jahr betrug lag liegt laut 公 司 同 社"
)
# Leaving one of these out widens a statement.
RESTRICTIVE = keys_of(
    "some few most many several certain half part partly partial partially sometimes often "
    "usually former non adjusted almost nearly except einige manche teilweise"
)


def _sides(*pairs: str) -> list[tuple[frozenset[str], ...]]:
    return [tuple(keys_of(side) for side in pair.split("/")) for pair in pairs]


# Both sides cannot hold of one subject at once.
CONTRARIES = _sides(
    f"{UP} raise expand boost / {DOWN} cut reduce lower",
    "more higher larger greater bigger mehr höher / less fewer smaller weniger niedriger",
    "faster schneller / slower langsamer",
    "better improve / worse worsen",
    "cheaper / expensive dearer",
    "longer / shorter",
    "profit gewinn surplus / loss verlust deficit",
    "win / lose",
    "approve accept / reject",
    "required mandatory / optional",
)
# These may both hold, but a source that says one has not said the other.
OPPOSITES = CONTRARIES + _sides(
    "most highest largest biggest maximum best / least lowest smallest minimum worst",
    "before earlier vor / after later nach",
    "above / below",
    "buy / sell",
    "open eröffnet / close shut schließt",
    "enter join / leave exit quit",
    "enable allow permit / disable forbid prohibit prevent ban",
    "include / exclude",
    "add / remove",
    "succeed success / fail failure",
    "true / false",
    "import / export",
    "revenue sales turnover umsatz / profit income earnings gewinn",
    "all every always alle immer / some few most many several sometimes often usually einige",
)
