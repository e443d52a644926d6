from research_module.contracts.base import sha256_of
from research_module.contracts.calls import Caller
from research_module.contracts.errors import ServiceError, UnreadableError
from research_module.contracts.sources import SourceText
from research_module.contracts.web import FetchRequest
from research_module.missions.packs.snapshot import Reading, Snapshot, Unchanged, Unread, Validators
from research_module.missions.packs.tools import Tools
from research_module.missions.packs.watch import Watch
from research_module.sources.read.formats import read_document


async def read_watch(
    caller: Caller, watch: Watch, previous: Validators | None, tools: Tools
) -> Reading:
    web = watch.target.startswith(("http://", "https://"))
    try:
        if web:
            body = (await caller.call(tools.fetcher.fetch(FetchRequest(url=watch.target)))).body
        else:
            body = (tools.folder / watch.target).read_bytes()
        if previous and previous.body_sha256 == sha256_of(body):
            return Unchanged(validators=previous)
        document = read_document(body, watch.target, web=web)
    except (ServiceError, UnreadableError, OSError) as error:
        return Unread(url=watch.target, reason=str(error))
    text = SourceText.of(document, url=watch.target, origin="web" if web else "file")
    return Snapshot(
        pack="page",
        source=text.source,
        document=document,
        validators=Validators(body_sha256=sha256_of(body)),
    )
