"""What a target alone says about where it is."""

import re

from research_module.missions.packs.watch import Watch

_READ_FROM_FILES = ("auto", "file", "export", "page", "feed", "sitemap")


def is_path(watch: Watch) -> bool:
    """For the other packs, a target that is no address is a name or a query."""
    return watch.pack in _READ_FROM_FILES and not re.match(r"[A-Za-z][\w+.-]+://", watch.target)
