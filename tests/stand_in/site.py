"""The pages that the stand-in serves, and its search over them."""

import html
import math
import mimetypes
import re
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote

from tests.stand_in.exchange import Rejection, Response, as_json
from tests.stand_in.words import best_sentences, words

BUILT_IN_PAGES = Path(__file__).parent / "pages"
_ROBOTS = "User-agent: *\nDisallow: /private/\n"
_SEARCHED = (".html", ".htm", ".txt", ".md")
_UNSEEN = re.compile(r"<(head|script|style|nav|footer)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_BREAK = re.compile(r"</?(?:p|div|h\d|li|tr|pre|dt|dd|br|table)\b[^>]*>", re.IGNORECASE)
_TITLE = re.compile(r"<title>(.*?)</title>", re.DOTALL | re.IGNORECASE)
_PUBLISHED = re.compile(r'published_time" content="(\d{4}-\d\d-\d\d)')


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str
    published: str | None


class Site:
    def __init__(self, folder, url):
        self.url = url
        self._folder = Path(folder).resolve()
        self._added = {}
        self._index = None
        self._hit = cache(self._make_hit)
        self._lock = threading.Lock()

    def add_page(self, path, content):
        with self._lock:
            name = path.lstrip("/")
            self._added[name] = content.encode() if isinstance(content, str) else content
            self._index = None
            self._hit.cache_clear()
        return f"{self.url}/{quote(name)}"

    def search(self, query, limit):
        scored = self.index().scores(query)
        best = sorted(scored, key=lambda name: (-scored[name], name))[:limit]
        return [self._hit(name, query) for name in best if scored[name] >= scored[best[0]] / 4]

    def index(self):
        """Built on first use, so that the server starts at once however many pages there are."""
        with self._lock:
            if self._index is None:
                files = (path for path in self._folder.rglob("*") if path.is_file())
                names = {path.relative_to(self._folder).as_posix() for path in files}
                searched = sorted(n for n in names | set(self._added) if n.endswith(_SEARCHED))
                self._index = _Index({name: self._read(name)[:2] for name in searched})
            return self._index

    def serve_search(self, request):
        if request.query.get("format") != "json":
            return Response(b"Forbidden", 403, "text/plain")
        query = request.query.get("q", "")
        results = [
            {"url": h.url, "title": h.title, "content": h.snippet, "publishedDate": h.published}
            for h in ([] if request.fault == "no_sources" else self.search(query, 10))
        ]
        return as_json({"query": query, "results": results, "unresponsive_engines": []})

    def serve_page(self, request):
        name = unquote(request.path).lstrip("/")
        if not name or name.endswith("/"):
            name += "index.html"
        kind = mimetypes.guess_type(name)[0] or "text/html"
        charset = "; charset=utf-8" if kind.startswith("text/") else ""
        return Response(self._content(name), content_type=kind + charset)

    def _content(self, name):
        if name in self._added:
            return self._added[name]
        path = (self._folder / name).resolve()
        if path.is_relative_to(self._folder) and path.is_file():
            return path.read_bytes()
        if name == "robots.txt":
            return _ROBOTS.encode()
        raise Rejection("not_found")

    def _read(self, name):
        markup = self._content(name).decode("utf-8", "replace")
        title, published = _TITLE.search(markup), _PUBLISHED.search(markup)
        text = _BREAK.sub("\n", " ".join(_UNSEEN.sub("", markup).split()))
        text = html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</t[dh]>", " ", text)))
        return html.unescape(title[1]).strip() if title else name, text, published and published[1]

    def _make_hit(self, name, query):
        title, text, published = self._read(name)
        prose = "\n".join(line for line in text.splitlines() if line.strip().endswith((".", "。")))
        snippet = "".join(best_sentences(query, prose or text))[:400]
        return Hit(f"{self.url}/{quote(name)}", title, snippet, published)


class _Index:
    """BM25, with a title counted three times."""

    def __init__(self, pages):
        self._postings = defaultdict(list)
        self._lengths = {}
        for name, (title, text) in pages.items():
            counts = Counter(words(title) * 3 + words(text))
            self._lengths[name] = counts.total()
            for word, count in counts.items():
                self._postings[word].append((name, count))

    def scores(self, query):
        pages = len(self._lengths)
        mean = sum(self._lengths.values()) / max(pages, 1)
        scores = Counter()
        for word in sorted(set(words(query))):
            postings = self._postings.get(word, [])
            rarity = math.log(1 + (pages - len(postings) + 0.5) / (len(postings) + 0.5))
            for name, count in postings:
                scores[name] += rarity * count / (count + 0.3 + 0.9 * self._lengths[name] / mean)
        return scores


def reject(rejection, _request):
    statuses = {"not_found": 404, "auth": 403, "rate_limit": 429, "overloaded": 503}
    return Response(str(rejection).encode(), statuses.get(rejection.kind, 500), "text/plain")
