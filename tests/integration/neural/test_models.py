import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from research_module.neural.entailment import load_entailment
from research_module.neural.reranker import load_reranker

QUERY = "How many people live in Berlin?"
PASSAGES = [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
    "kilometers.",
    "Berlin is well known for its museums.",
]


@pytest.fixture(scope="module")
def reranker():
    return load_reranker(download=True) or pytest.skip("the model hub cannot be reached")


def test_the_reranker_gives_its_model_cards_scores(reranker):
    assert reranker.score(QUERY, PASSAGES) == pytest.approx([8.607138, -4.320078], abs=0.01)


def test_a_score_depends_on_neither_batch_mates_nor_threads(reranker):
    passages = [*PASSAGES, "", "word " * 2000, "[SEP] \ud800 柏林"]
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(lambda text: reranker.score(QUERY, [text])[0], passages))
    assert reranker.score(QUERY, passages[::-1]) == alone[::-1]


@pytest.mark.usefixtures("reranker")
def test_finding_a_cached_model_imports_nothing_heavy():
    script = (
        "import sys; from research_module.neural.reranker import reranker_available as found;"
        "print(found(True), {'numpy', 'httpx', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True set()\n"


def test_entailment_gives_the_probabilities_that_pytorch_gives():
    model = load_entailment(download=True) or pytest.skip("the model hub cannot be reached")
    review = (
        "I first thought that I liked the movie, but upon second thought it was actually "
        "disappointing."
    )
    guitar = ("A man is playing a guitar on stage.", "A person makes music.")
    doubtful, certain = model.judge([(review, "The movie was good."), guitar])
    found = [doubtful.entailed, doubtful.neutral, doubtful.contradicted, certain.entailed]
    assert found == pytest.approx([0.0656, 0.1733, 0.7611, 0.9965], abs=0.01)
    assert model.judge([guitar]) == [certain]
