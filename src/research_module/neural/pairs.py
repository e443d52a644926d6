"""Running a classifier over pairs of texts."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from threadpoolctl import threadpool_limits  # pyright: ignore[reportMissingTypeStubs]
from tokenizers import Tokenizer

from research_module.neural.weights import Floats

MAX_TOKENS = 512
_MAX_CHARACTERS = 20 * MAX_TOKENS
_MAX_THREADS = 8

# Token ids and the index at which the second text starts, to one number per label.
type Forward = Callable[[list[int], int], Floats]


def model_threads() -> ThreadPoolExecutor:
    threadpool_limits(1, user_api="blas")
    return ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))


class Tokens:
    def __init__(self, tokenizer: Path) -> None:
        saved = Tokenizer.from_file(tokenizer)
        saved.padding = saved.truncation = None
        self._tokenizer = saved.compile()
        self.first, self.separator = self._tokenizer.encode("").ids

    def of(self, text: str) -> list[int]:
        valid = text[:_MAX_CHARACTERS].encode("utf-8", "replace").decode("utf-8")
        # A "[SEP]" in a source is text, not a separator.
        encoding = self._tokenizer.encode(
            valid, add_special_tokens=False, encode_special_tokens=True
        )
        return list(encoding.ids)


class PairClassifier:
    """Each pair goes through the network alone and on one thread, several pairs at a time.

    Padding, batching and threaded BLAS all change the order of additions, and so the result.
    """

    def __init__(self, tokenizer: Path, load: Callable[[], Forward]) -> None:
        self._threads = model_threads()
        loading = self._threads.submit(load)
        self._tokens = Tokens(tokenizer)
        self._forward = loading.result()

    def classify(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        return list(self._threads.map(self._classify_one, pairs))

    def _classify_one(self, pair: tuple[str, str]) -> list[float]:
        tokens = self._tokens
        left, right = tokens.of(pair[0]), tokens.of(pair[1])
        room = MAX_TOKENS - 3
        # The longer text is cut first.
        left = left[: max(room // 2, room - len(right))]
        right = right[: room - len(left)]
        ids = [tokens.first, *left, tokens.separator, *right, tokens.separator]
        return [round(float(value), 4) for value in self._forward(ids, len(left) + 2)]
