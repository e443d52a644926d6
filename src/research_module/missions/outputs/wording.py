"""Small phrases, and quotations cut to length."""

import re

from rapidfuzz.distance import Prefix

from research_module.text.sentences import UNSPACED

INSUFFICIENT = "Insufficient signal."
# Text with no spaces has words too, and so has a very long address.
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]{{1,30}}")


def word_count(text: str) -> int:
    return len(_WORD.findall(text))


def clip(text: str, words: int, unlike: str = "") -> str:
    """Paragraphs become lines. What is kept includes the first difference from `unlike`."""
    text, unlike = (re.sub(r"(?<!\s)\s*\n\s*", "\n", part.strip()) for part in (text, unlike))
    spans = [found.span() for found in _WORD.finditer(text)]
    if len(spans) <= words:
        return text
    shared = Prefix.similarity(text, unlike)
    same = sum(end < shared for _, end in spans)
    first = 0 if same < words // 2 else min(same - words // 3, len(spans) - words)
    kept = text[spans[first][0] : spans[first + words - 1][1]]
    return f"{'… ' if first else ''}{kept}{' …' if first + words < len(spans) else ''}"
