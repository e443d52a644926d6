"""Decodes text whose encoding may be undeclared, or declared wrongly."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What files that carry these labels really hold.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "cp950",
}
_LATIN = ("cp1252", "mac_roman", "cp1250", "iso8859-2", "cp850")
_OTHERS = [
    *("cp932", "euc_jp", "gb18030", "cp950", "cp949", "cp1251", "koi8_r", "cp866"),
    *("cp1253", "cp1255", "cp1256", "cp874", "cp1252", "cp1250"),
]
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_DECLARATION = re.compile(
    rb"""<(?:meta[^>]{1,200}?charset|\?xml[^>]{1,200}?encoding)\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE,
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 200_000


def decode_text(data: bytes, content_type: str = "") -> str:
    """The text, with every kind of line ending made a line feed."""
    text = _decode(data, content_type).lstrip("\ufeff").rstrip("\x1a\x00")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def is_binary(data: bytes) -> bool:
    head = data[:8192].rstrip(b"\x00") or data[:8192]
    return not _evident(head) and len(_CONTROL.findall(head)) > max(len(head) // 50, 1)


def _decode(data: bytes, content_type: str) -> str:
    if evident := _evident(data):
        return data.decode(evident, "replace")
    for encoding in _candidates(data, content_type):
        with suppress(ValueError, LookupError):
            return data.decode(encoding)
    for encoding in ("utf-8", *_declared(data, content_type)):
        with suppress(ValueError, LookupError):
            text = data.decode(encoding, "replace")
            beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
            if text.count("\ufffd") * 4 <= beyond_ascii:
                return text
    return data.decode(_guess(data[:_SAMPLE]), "replace")


def _evident(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:2000:2], data[1:2000:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) * 2 > len(zeros) and len(_CONTROL.findall(letters)) * 10 < len(letters):
            return encoding
    return None


def _candidates(data: bytes, content_type: str) -> Iterator[str]:
    # These use seven bits, so they would also pass for UTF-8.
    if b"\x1b$" in data:
        yield from ("iso2022_jp_ext", "iso2022_jp_2", "iso2022_kr")
    declared = _declared(data, content_type)
    # Servers call anything Latin-1, and other text is almost never valid UTF-8 by chance.
    yield from (encoding for encoding in declared if encoding != "cp1252")
    yield "utf-8"
    yield from declared


def _declared(data: bytes, content_type: str) -> list[str]:
    labels: list[str] = _CHARSET.findall(content_type)
    labels += [label.decode("ascii") for label in _DECLARATION.findall(data[:4096])[:1]]
    names: list[str] = []
    for label in labels:
        with suppress(LookupError):
            name = codecs.lookup(label.lower().replace("windows-31j", "cp932")).name
            # A label that could be read as ASCII is wrong to claim a wide encoding.
            if not name.startswith(("utf-16", "utf-32", "utf-7", "unicode", "raw")):
                names.append(_SUPERSETS.get(name, name))
    return names


def _guess(sample: bytes) -> str:
    """Detectors confuse the Latin code pages, so those are told apart by spelling instead."""
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if sum(run for run in runs if run > 2) * 3 <= sum(runs):
        oddities = {name: _oddities(sample.decode(name, "replace")) for name in _LATIN}
        best = min(_LATIN, key=oddities.__getitem__)
        if oddities["cp1252"] * 20 <= sum(runs):
            return "cp1252"
        if oddities[best] * 8 <= sum(runs):
            return best
    from charset_normalizer import from_bytes

    whole_lines = sample[: sample.rfind(b"\n")] if len(sample) == _SAMPLE else sample
    match = from_bytes(whole_lines, cp_isolation=_OTHERS, preemptive_behaviour=False).best()
    return match.encoding if match else "cp1252"


def _oddities(text: str) -> int:
    """Counts characters that no language would put where they stand."""
    count = 0
    for found in re.finditer(r"[^\x00-\x7f]", text):
        at, letter = found.start(), found[0]
        before, after = text[at - 1 : at], text[at + 1 : at + 2]
        inside = before.isalpha() and after.isalpha()
        count += (
            letter in "\ufffdƒ¤¦¨¬¯¸ˆ˜"
            or "\x80" <= letter <= "\x9f"
            or (letter.isupper() and before.islower())
            or (inside and not letter.isalpha() and letter not in "’–—…·´\xa0\xad")
        )
    return count
