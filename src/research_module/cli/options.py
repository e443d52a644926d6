"""Arguments and options that several commands take."""

from typing import Annotated

from typer import Argument, Option

Json = Annotated[bool, Option("--json", help="Print one JSON value, on failure too.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Never ask; take the defaults.")]
RunReference = Annotated[
    str, Argument(metavar="RUN", help="An id, a unique prefix, a folder or 'latest'.")
]
Budget = Annotated[
    float | None, Option("--budget", metavar="USD", help="The most to spend, in all.")
]
Time = Annotated[
    float | None, Option("--time", metavar="MINUTES", help="The most working time, in all.")
]
Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="SPEC",
        help="embedded, anthropic:ID, openai:ID, gemini:ID, compat:ID or cli:NAME.",
    ),
]
Depth = Annotated[
    str | None, Option("--depth", metavar="D", help="low, medium, high (the default) or ultra.")
]
Offline = Annotated[bool, Option("--offline", help="Use no network, not even for downloads.")]
Votes = Annotated[int | None, Option("--votes", metavar="N", help="Verifiers per claim.")]
Refutations = Annotated[
    int | None, Option("--refutations", metavar="N", help="Votes that refute a claim.")
]
AcceptEdits = Annotated[
    bool, Option("--accept-edits", help="Go on with your edits to the brief or the plan.")
]
Fenced = Annotated[
    bool, Option("--fenced", help="Fence source text, for an agent that reads the output.")
]
Vault = Annotated[
    str | None, Option("--vault", metavar="SLUG", help="Use this project's vault of notes.")
]
Sources = Annotated[
    list[str] | None,
    Option(
        "--source",
        "-s",
        metavar="PATH|URL",
        help="A file, folder, page or URL/* to research. Repeatable. Default: the web.",
    ),
]
Web = Annotated[bool, Option("--web", help="Search the web as well as the sources.")]
Providers = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Only perplexity, anthropic, openai, gemini or search."),
]
Angles = Annotated[int | None, Option(metavar="N", help="Most sub-questions to plan.")]
Rounds = Annotated[int | None, Option(metavar="N", help="Most rounds of research.")]
MaxSources = Annotated[int | None, Option(metavar="N", help="Most sources to use.")]
Concurrency = Annotated[int | None, Option(metavar="N", help="Tasks at once, to 20.")]
Words = Annotated[int | None, Option(metavar="N", help="Most words in the report.")]
MaxClaims = Annotated[int | None, Option(metavar="N", help="Most claims to check.")]
AllowDomains = Annotated[
    list[str] | None, Option(metavar="D", help="Use only these domains, such as *.gov.")
]
DenyDomains = Annotated[list[str] | None, Option(metavar="D", help="Never use these domains.")]
Since = Annotated[
    str | None, Option(metavar="DATE", help="Drop pages published before YYYY-MM-DD.")
]
Register = Annotated[
    str | None, Option(metavar="R", help="teach, survey, analyze (the default) or advocate.")
]
DomainNotes = Annotated[
    str | None, Option(metavar="TEXT", help="What writers should know of the field.")
]
InferenceDepth = Annotated[
    str | None, Option(metavar="D", help="none, cautious (the default) or bold.")
]
OfflineScoper = Annotated[bool, Option("--offline-scoper", help="Scope without the model.")]
