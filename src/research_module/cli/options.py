"""Arguments and options that several commands take."""

from typing import Annotated

from typer import Argument, Option

Json = Annotated[bool, Option("--json", help="Print one JSON value, on failure too.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Never ask; take the defaults.")]
RunReference = Annotated[
    str, Argument(metavar="[RUN]", help="An id, a unique prefix, a folder or 'latest'.")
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
