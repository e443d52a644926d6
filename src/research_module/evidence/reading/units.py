"""Units, currencies and scales. Units that convert exactly share a dimension."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    factor: Decimal


_CURRENCIES = {
    "USD": "$|US$|USD|dollar|dollars|US dollars|U.S. dollars|US-Dollar|美元|米ドル|ドル",
    "EUR": "€|EUR|euro|euros|欧元|ユーロ",
    "GBP": "£|GBP|pounds sterling|pound|pounds|Pfund|英镑|ポンド",
    "JPY": "¥|JPY|yen|円|日元",
    "CNY": "CN¥|CNY|RMB|yuan|元|人民元|人民币|元人民币",
    "INR": "₹|INR|rupee|rupees",
    "KRW": "₩|KRW|韩元|ウォン",
    "CHF": "CHF|francs|Swiss francs|Franken",
    "CAD": "C$|CA$|CAD|Canadian dollars",
    "AUD": "A$|AU$|AUD|Australian dollars",
    "HKD": "HK$|HKD|Hong Kong dollars|港元",
    "SGD": "S$|SGD|Singapore dollars",
    "NZD": "NZ$|NZD",
    "BRL": "R$|BRL|reais",
    "SEK": "SEK",
    "NOK": "NOK",
    "DKK": "DKK",
    "PLN": "PLN|zł",
}
_MEASURES: dict[str, dict[str, str]] = {
    "%": {"1": "%|percent|per cent|pct|Prozent|パーセント", "10": "割"},
    "points": {
        "1": "percentage point|percentage points|pp|Prozentpunkte|Prozentpunkten|个百分点|ポイント",
        "0.01": "basis points|basis point",
    },
    "times": {"1": "x|×|times|fold|倍"},
    "USD": {"0.01": "cents|¢"},
    "seconds": {
        "1e-9": "ns|nanosecond|nanoseconds",
        "1e-6": "µs|μs|microsecond|microseconds",
        "1e-3": "ms|millisecond|milliseconds|Millisekunden|毫秒|ミリ秒",
        "1": "s|sec|secs|second|seconds|Sekunden|秒",
        "60": "min|mins|minute|minutes|Minuten|分钟|分間",
        "3600": "h|hr|hrs|hour|hours|Stunde|Stunden|小时|个小时|時間",
        "86400": "day|days|Tag|Tage|Tagen|天|日間",
        "604800": "week|weeks|Woche|Wochen|周|週間",
    },
    "months": {
        "1": "month|months|Monat|Monate|Monaten|个月|か月|ヶ月|カ月",
        "12": "year|years|yrs|Jahr|Jahre|Jahren|年|年間",
        "120": "decade|decades",
    },
    "bytes": {
        "1": "byte|bytes",
        "1e3": "kB|KB|kilobyte|kilobytes",
        "1e6": "MB|megabyte|megabytes",
        "1e9": "GB|gigabyte|gigabytes",
        "1e12": "TB|terabyte|terabytes",
        "1e15": "PB|petabyte|petabytes",
        str(2**10): "KiB",
        str(2**20): "MiB",
        str(2**30): "GiB",
        str(2**40): "TiB",
    },
    "bits": {"1": "bit|bits", "1e6": "Mb|Mbit|megabits", "1e9": "Gb|Gbit|gigabits"},
    "bit rate": {"1e3": "kbps", "1e6": "Mbps", "1e9": "Gbps"},
    "metres": {
        "1e-9": "nm|nanometres|nanometers",
        "1e-3": "mm|millimetres|millimeters|毫米",
        "1e-2": "cm|centimetres|centimeters|厘米",
        "1": "m|metre|metres|meter|meters|米|メートル",
        "1e3": "km|kilometre|kilometres|kilometer|kilometers|公里|千米|キロメートル",
        "1609.344": "mile|miles",
        "0.3048": "ft|foot|feet",
        "0.0254": "inch|inches",
    },
    "grams": {
        "1e-6": "µg|μg|mcg|micrograms",
        "1e-3": "mg|milligram|milligrams|毫克",
        "1": "g|gram|grams|Gramm|克|グラム",
        "1e3": "kg|kilogram|kilograms|Kilogramm|公斤|千克|キログラム",
        "1e6": "ton|tons|tonne|tonnes|Tonnen|吨|トン",
        "453.59237": "lb|lbs",
    },
    "litres": {"1e-3": "ml|mL|毫升", "1": "L|litre|litres|liter|liters", "3.785": "gallons"},
    "watts": {
        "1": "W|watt|watts",
        "1e3": "kW|kilowatt|kilowatts|千瓦",
        "1e6": "MW|megawatt|megawatts",
        "1e9": "GW|gigawatt|gigawatts",
    },
    "watt hours": {"1": "Wh", "1e3": "kWh", "1e6": "MWh", "1e9": "GWh", "1e12": "TWh"},
    "hertz": {"1": "Hz", "1e3": "kHz", "1e6": "MHz", "1e9": "GHz"},
    "speed": {"1": "km/h|kph", "1.609344": "mph"},
    "celsius": {"1": "°C|℃|degrees Celsius"},
    "fahrenheit": {"1": "°F|degrees Fahrenheit"},
}
_SCALES = {
    "12": "dozen",
    "1e2": "hundred",
    "1e3": "thousand|thousands|Tausend|Tsd.|Tsd|тыс",
    "1e5": "lakh",
    "1e6": "million|millions|Millionen|Mio.|Mio|mn|mln|millón|millones|milione|milioni|milhão"
    "|milhões|miljoen|млн",
    "1e7": "crore",
    "1e9": "billion|billions|Milliarde|Milliarden|Mrd.|Mrd|bn|bln|milliard|milliards|mil millones"
    "|miliardo|miliardi|bilhão|bilhões|miljard|млрд",
    "1e12": "trillion|trillions|Billionen|tn|trn",
}
SCALE_LETTERS = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}

_UNITS = {
    name: Unit(code, Decimal(1)) for code, names in _CURRENCIES.items() for name in names.split("|")
} | {
    name: Unit(dimension, Decimal(factor))
    for dimension, factors in _MEASURES.items()
    for factor, names in factors.items()
    for name in names.split("|")
}
_SCALE_VALUES = {
    name.lower(): Decimal(factor) for factor, names in _SCALES.items() for name in names.split("|")
}
_SPELT_OUT = {name.lower(): unit for name, unit in _UNITS.items() if len(name) > 3}
_SLOPPY = {name.lower(): _UNITS[name] for name in ("KB", "MB", "GB", "TB")}


def _any_of(names: Iterable[str]) -> str:
    ordered = sorted(names, key=lambda name: (-len(name), name))
    return "|".join(map(re.escape, ordered))


_END = "(?:(?<![A-Za-z])|(?![A-Za-zäöüß]))"
UNIT = rf"(?:(?ai:{_any_of(_SPELT_OUT)})|{_any_of(_UNITS | _SLOPPY)}){_END}"
SCALE = rf"(?ai:{_any_of(_SCALE_VALUES)}){_END}"
CURRENCY_SIGN = _any_of(
    name
    for name, unit in _UNITS.items()
    if unit.dimension in _CURRENCIES and (name[-1] in "$€£¥₹₩" or name.isupper())
)


def unit_named(name: str) -> Unit:
    return _UNITS.get(name) or _SLOPPY.get(name) or _SPELT_OUT[name.lower()]


def scale_named(name: str) -> Decimal:
    return _SCALE_VALUES[name.lower()]


def is_money(dimension: str) -> bool:
    return dimension in _CURRENCIES
