"""Small corpora in memory, and the four embedded judgements run over them by hand."""

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.plan import SubQuestion
from research_module.contracts.sources import SourceText
from research_module.gather.retrieval.retriever import Retriever
from research_module.sources.index.corpus import Corpus
from research_module.sources.read.formats import read_document
from research_module.text.language import detect_language

OFFICE = {
    "leave.md": "# Leave\n\nEmployees get 28 days of paid vacation a year. They expire in March.",
    "batteries.md": "# Batteries\n\nOur battery cells are supplied by Norvolt Kemi.",
    "norvolt.md": "# Norvolt Kemi\n\nIngrid Salo founded Norvolt Kemi in 2011.",
    "canteen.txt": "The canteen serves soup on Mondays.",
    "plans.md": """# Plans

The Starter plan costs $9 a month. The Team plan costs $49 a month.

## Storage limits

| Plan | Storage |
|---|---|
| Starter | 10 GB |
| Team | 500 GB |

## Drawbacks

The plans have these drawbacks:

- Deleted files are kept for one week only, and after that nobody at all can bring them back again.
- Uploads stop at night.
""",
}


def texts_of(files, origin="file"):
    return [
        SourceText.of(read_document(text.encode("utf-8"), name), url=name, origin=origin)
        for name, text in files.items()
    ]


def corpus_of(files):
    return Corpus.of_texts(texts_of(files))


def brief_of(topic):
    return ResearchBriefV1(
        topic=topic,
        language=detect_language(topic),
        decision="To understand it",
        key_questions=[topic],
        scope=["The sources"],
        success_criteria=["An answer"],
    )


def find(corpus, question, *, reranker=None, words=400, max_sources=10):
    if isinstance(question, str):
        question = SubQuestion(id="q", text=question)
    retriever = Retriever(reranker)
    return retriever.find(corpus, question, question.text, words=words, max_sources=max_sources)
