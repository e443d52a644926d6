"""The zip container that DOCX, PPTX and XLSX share."""

import io
import posixpath
import zipfile
from typing import Literal

from research_module.contracts.errors import UnreadableError
from research_module.sources.read import limits, sniff
from research_module.sources.read.builder import About
from research_module.sources.read.html.tree import Element
from research_module.sources.read.metadata import stated_title
from research_module.sources.read.xml_tree import parse_xml

type OfficeFormat = Literal["docx", "pptx", "xlsx"]

_FOLDERS: dict[str, OfficeFormat] = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
_OTHER_DOCUMENTS = (".odt", ".ods", ".odp", ".epub", ".pages", ".numbers")


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self.data = data
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = frozenset(self._zip.namelist())
        self.main = next((t for t in self.related("", "officeDocument").values()), "")
        found = _FOLDERS.get(self.main.partition("/")[0])
        if found is None:
            raise _refusal(name)
        self.format: OfficeFormat = found
        unpacked = sum(part.file_size for part in self._zip.infolist())
        limits.check_size(unpacked, limits.MAX_UNPACKED_BYTES, "unpacked it is")

    def read(self, part: str) -> bytes:
        size = self._zip.getinfo(part).file_size
        limits.check_size(size, limits.MAX_TEXT_BYTES, "unpacked, its text is")
        with self._zip.open(part) as stream:
            # Bounded, because the declared size may be false.
            return stream.read(size)

    def xml(self, part: str) -> Element:
        root = parse_xml(self.read(part))
        # A fallback repeats, for older programs, what the choice beside it holds.
        for fallback in list(root.iter("{*}Fallback")):
            fallback.clear()
        return root

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts or URLs of one kind that a part refers to, by id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        targets: dict[str, str] = {}
        for relation in self.xml(listing) if listing in self.names else ():
            target = relation.get("Target", "")
            if relation.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            if relation.get("Type", "").endswith(f"/{kind}"):
                targets[relation.get("Id", "")] = target
        return targets

    def parts(self, part: str, kind: str) -> list[Element]:
        return [self.xml(name) for name in self.related(part, kind).values() if name in self.names]

    def about(self) -> About:
        """The creation date is left out: it is usually the template's."""
        for properties in self.parts("", "core-properties"):
            title, creator = (properties.findtext(f"{{*}}{n}") or "" for n in ("title", "creator"))
            return About(title=stated_title(title), authors=creator.split(";"))
        return About()


def _refusal(name: str) -> UnreadableError:
    suffix = sniff.suffix_of(name)
    if suffix in _OTHER_DOCUMENTS:
        return UnreadableError(f"unsupported format: {suffix} files are not read", sniff.SAVE_AS)
    if suffix[1:] in _FOLDERS.values():
        return sniff.damaged("it is a zip archive with no Office document in it")
    return sniff.NotADocumentError()
