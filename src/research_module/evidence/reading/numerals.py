"""The value of a numeral, in digits or in English, German, Chinese or Japanese words."""

import re
import unicodedata
from decimal import Decimal
from math import gcd

_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_GERMAN = (
    "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn "
    "sechzehn siebzehn achtzehn neunzehn"
)
_GERMAN_TENS = "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)


def _counted(names: str, first: int, step: int = 1) -> dict[str, int]:
    return {name: first + step * at for at, name in enumerate(names.split())}


_GERMAN_DIGITS = {"ein": 1} | {w: n for w, n in _counted(_GERMAN, 2).items() if n < 10}
_WORDS = (
    _counted(_ENGLISH, 0)
    | _counted(_ENGLISH_TENS, 20, 10)
    | _counted(_GERMAN, 2)
    | _counted(_GERMAN_TENS, 20, 10)
    | {
        f"{digit}und{tens}": low + high
        for digit, low in _GERMAN_DIGITS.items()
        for tens, high in _counted(_GERMAN_TENS, 20, 10).items()
    }
)
ORDINALS = _counted(_ORDINALS, 1)

_HAN_DIGITS = {han: at for at, han in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_HAN_SMALL = {"十": 10, "百": 100, "千": 1000}
_HAN_LARGE = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8, "兆": 10**12}
_HAN_SCALES = "十百千万萬亿億兆"

DIGITS = (
    r"(?:[0-9]{1,3}(?:(?:,[0-9]{2})*(?:,[0-9]{3})+(?:\.[0-9]+)?|(?:\.[0-9]{3})+,[0-9]+"
    r"|(?:\.[0-9]{3}){2,}|(?:[ '][0-9]{3})+(?:[.,][0-9]+)?)(?![0-9])"
    r"|[0-9]{1,30}(?:[.,][0-9]{1,30})?(?![0-9])|(?<![^\s($])\.[0-9]{1,30}(?![0-9]))"
)
_BELOW_100 = (
    rf"(?:(?:{'|'.join(_ENGLISH_TENS.split())})[- ](?:{'|'.join(_ENGLISH.split()[1:10])})"
    rf"|{'|'.join(sorted(_WORDS, key=len, reverse=True))})\b"
)
SPELT = (
    rf"(?i:(?:{_BELOW_100}|a(?= hundred\b))"
    rf"(?: hundred(?: and)? (?>{_BELOW_100})(?! hundred)| and a half\b)?)"
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_POWER = r"(?:([0-9](?:\.[0-9]{1,15})?) ?[x×] ?)?(10|2)(\^[-−]?[0-9]{1,2}|⁻?[⁰¹²³⁴-⁹]{1,2})"
_VULGAR = "[¼-¾⅐-⅞]"
_FRACTION = re.compile(r"(?:([0-9]+)[ -])?([0-9]+)[/⁄]([0-9]+)")


def _fractions(*denominators: int) -> str:
    """Only in lowest terms, since 5/10 mg gives two doses and 24/7 is no fraction."""
    forms = (f"{n}[/⁄]{d}" for d in denominators for n in range(1, d) if gcd(n, d) == 1)
    return rf"(?<!/)(?:[0-9]{{1,3}}[ -])?(?=[0-9]+[/⁄])(?:{'|'.join(forms)})(?!/?[0-9]|[.,][0-9])"


# 10^6, 1.5 × 10⁶, 1.5e6, 2½ and 1 3/4
NOTATION = (
    rf"{_POWER}|[0-9](?:\.[0-9]{{1,15}}[eE][-+]?|[eE][-+])[0-9]{{1,2}}"
    rf"|(?:[0-9]{{1,6}}|[0-9]{{1,3}} )?{_VULGAR}|{_fractions(2, 3, 4, 8, 16)}"
)
# With no unit after them, these are more often scores, as in "4/5 stars".
RARE_FRACTION = _fractions(5, 6, 7, 9, 10, 12, 32)
_HAN_DIGIT = f"[{''.join(_HAN_DIGITS)}]"
HAN = (
    rf"(?:(?:{DIGITS}\s?[{_HAN_SCALES}]{{1,3}}(?![米克瓦])){{1,4}}(?:{DIGITS})?"
    rf"|(?:{_HAN_DIGIT}|十)(?:{_HAN_DIGIT}|[{_HAN_SCALES}]){{0,20}}"
    rf"(?:点{_HAN_DIGIT}{{1,6}}[{_HAN_SCALES}]{{0,2}})?)"
)
_HAN_PIECE = re.compile(rf"{DIGITS}|{_HAN_DIGIT}+(?:点{_HAN_DIGIT}+)?|[{_HAN_SCALES}]")
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


def digits_value(numeral: str, *, decimal_comma: bool = False) -> Decimal:
    """Only a numeral such as 1.200 or 1,200 needs the language to say which mark is which."""
    bare = numeral.replace(" ", "").replace("'", "")
    marks = [character for character in bare if character in ".,"]
    if _AMBIGUOUS.fullmatch(bare):
        point = "," if decimal_comma else "."
    else:
        point = marks[-1] if marks and marks.count(marks[-1]) == 1 else ""
    kept = "".join(c for c in bare if c.isdigit() or c == point)
    return Decimal(kept.replace(",", "."))


def spelt_value(numeral: str) -> Decimal:
    total = Decimal(0)
    for word in re.split("[- ]", numeral.lower()):
        total = total * 100 if word == "hundred" else total + _WORDS.get(word, 0)
        total = total or Decimal(word == "a")
    return total + Decimal("0.5") if numeral.lower().endswith("half") else total


def notation_value(numeral: str) -> Decimal:
    if power := re.fullmatch(_POWER, numeral):
        exponent = int(power[3].translate(_RAISED).lstrip("^"))
        return Decimal(power[1] or 1) * Decimal(power[2]) ** exponent
    spelt_out = re.sub(
        f" ?({_VULGAR})", lambda m: f" {unicodedata.normalize('NFKC', m[1])}", numeral
    )
    if fraction := _FRACTION.fullmatch(spelt_out.strip()):
        return int(fraction[1] or 0) + Decimal(fraction[2]) / int(fraction[3])
    return Decimal(numeral)


def han_value(numeral: str) -> Decimal:
    total = section = number = Decimal(0)
    for piece in _HAN_PIECE.findall(numeral):
        if piece in _HAN_SMALL:
            section, number = section + (number or 1) * _HAN_SMALL[piece], Decimal(0)
        elif scale := _HAN_LARGE.get(piece):
            group = section + number
            total = (total + group) * scale if total < scale else total + group * scale
            section = number = Decimal(0)
        elif piece[0] in _HAN_DIGITS:
            number = Decimal("".join(str(_HAN_DIGITS.get(han, ".")) for han in piece))
        else:
            number = digits_value(piece)
    return total + section + number
