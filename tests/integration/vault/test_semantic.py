import pytest

from research_module.api.vault import search_vault
from research_module.neural.embedder import Embedder, load_embedder
from tests.support.vault import Shelf


@pytest.fixture(scope="module")
def embedder():
    return load_embedder(download=True) or pytest.skip("the model hub cannot be reached")


def test_embeddings_have_length_one_and_do_not_depend_on_their_batch(embedder):
    alone, together = embedder.embed(["A cat."]), embedder.embed(["word " * 999, "A cat."])
    assert (alone[0] == together[1]).all()
    assert together[0] @ together[0] == pytest.approx(1)


def test_similarities_are_those_of_the_reference_implementation(embedder):
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    a, b, c = embedder.embed(texts)
    assert [a @ b, a @ c, b @ c] == pytest.approx([0.6660, 0.1046, 0.1411], abs=0.002)


def test_meaning_finds_what_words_miss_and_notes_are_embedded_once(embedder, tmp_path, monkeypatch):
    monkeypatch.setenv("RESEARCH_LOCAL_MODELS", "true")
    shelf = Shelf(tmp_path)
    shelf.write("a.md", "The physician prescribed antibiotics for the infection.")
    changing = shelf.write("b.md", "The freighter unloaded timber at the quay.")

    def ids(query, semantic=True):
        return [hit.id for hit in search_vault(shelf.setup, query, semantic=semantic).results]

    assert (ids("doctor gives medicine", False), ids("doctor gives medicine")) == ([], ["a"])
    embedded, original = [], Embedder.embed
    monkeypatch.setattr(
        Embedder, "embed", lambda e, texts: embedded.extend(texts) or original(e, texts)
    )
    changing.write_text("Kittens sleep all day.", encoding="utf-8")
    assert ids("young cats napping") == ["b"]
    assert embedded == ["b. Kittens sleep all day.", "young cats napping"]
