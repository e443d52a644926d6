"""What a call costs: the user's prices, over our own table, over genai-prices."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from research_module.contracts.calls import Charge
from research_module.contracts.config import Price, ResearchModuleConfig
from research_module.providers.accounts import Account

_MILLION = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Usage:
    input: int = 0  # those read from the cache and written to it included
    cached: int = 0
    cache_written: int = 0
    output: int = 0  # thinking included
    searches: int = 0

    def costing(self, usd: float) -> Charge:
        return Charge(
            usd=usd,
            input_tokens=self.input,
            cached_tokens=self.cached,
            output_tokens=self.output,
            searches=self.searches,
        )


@dataclass(frozen=True, kw_only=True)
class Rates:
    """USD per million tokens, and per thousand searches."""

    input: float
    output: float
    cached: float
    cache_written: float
    searches: float
    # Above this many input tokens, the whole call is billed at other rates.
    long: "tuple[int, Rates] | None" = None

    def charge(self, usage: Usage) -> Charge:
        rates = self._for(usage.input)
        tokens = (
            max(usage.input - usage.cached - usage.cache_written, 0) * rates.input
            + usage.cached * rates.cached
            + usage.cache_written * rates.cache_written
            + usage.output * rates.output
        )
        return usage.costing(tokens / _MILLION + usage.searches * self.searches / 1000)

    def ceiling(self, most: Usage) -> float:
        """The most that this much usage can cost, whatever the cache does."""
        rates = self._for(most.input)
        dearest = max(rates.input, rates.cached, rates.cache_written)
        return replace(rates, input=dearest, long=None).charge(most).usd

    def _for(self, input_tokens: int) -> "Rates":
        return self.long[1] if self.long and input_tokens > self.long[0] else self


FREE = Rates(input=0, output=0, cached=0, cache_written=0, searches=0)
# For a model that no table knows. Dearer than any current default, so that the cap still holds.
ASSUMED = Rates(input=15, output=75, cached=1.5, cache_written=18.75, searches=35)

_DEEP_RESEARCH = Rates(input=2, output=12, cached=2, cache_written=2, searches=35)
_OVERRIDES = {
    "deep-research-preview-04-2026": _DEEP_RESEARCH,
    "deep-research-max-preview-04-2026": _DEEP_RESEARCH,
}
_TABLE_NAMES = {"anthropic": "anthropic", "openai": "openai", "gemini": "google"}


def rates_for(account: Account, model: str, config: ResearchModuleConfig) -> Rates | None:
    """None when no price is known."""
    own = config.prices.get(f"{account.vendor}:{model}") or config.prices.get(model)
    if account.vendor == "compat" and account.is_loopback:
        return with_price(FREE, own)
    listed = _OVERRIDES.get(model) or _listed(account.vendor, account.base_url, model)
    return with_price(listed or ASSUMED, own) if listed or own else None


def with_price(rates: Rates, own: Price | None) -> Rates:
    """Only the figures that the user gave replace the table's."""
    if own is None:
        return rates
    changes: dict[str, Any] = {}
    if "input" in own.model_fields_set:
        premium = rates.cache_written / rates.input if rates.input and rates is not ASSUMED else 1
        changes |= {"input": own.input, "cached": own.input, "cache_written": own.input * premium}
    if "output" in own.model_fields_set:
        changes["output"] = own.output
    if own.cached_input is not None:
        changes["cached"] = own.cached_input
    if own.searches is not None:
        changes["searches"] = own.searches
    long = rates.long and (rates.long[0], with_price(rates.long[1], own))
    return replace(rates, long=long, **changes)


@cache
def _listed(vendor: str, base_url: str, model: str) -> Rates | None:
    from genai_prices.data_snapshot import get_snapshot

    name = _TABLE_NAMES.get(vendor)
    try:
        _, found = get_snapshot().find_provider_model(model, None, name, None if name else base_url)
    except LookupError:
        return None
    prices: dict[str, Any] = vars(found.get_prices(datetime.now(UTC)))
    if prices.get("input_mtok") is None or prices.get("output_mtok") is None:
        return None
    starts = [tier.start for price in prices.values() for tier in getattr(price, "tiers", ())]
    long = (min(starts), _rates(prices, long=True)) if starts else None
    return replace(_rates(prices, long=False), long=long)


def _rates(prices: dict[str, Any], *, long: bool) -> Rates:
    def rate(name: str, otherwise: float = 0.0) -> float:
        price = prices.get(name)
        if price is None:
            return otherwise
        if not hasattr(price, "tiers"):
            return float(price)
        return float(price.tiers[-1].price if long and price.tiers else price.base)

    return Rates(
        input=rate("input_mtok"),
        output=rate("output_mtok"),
        cached=rate("cache_read_mtok", rate("input_mtok")),
        cache_written=rate("cache_write_mtok", rate("input_mtok")),
        searches=rate("web_searches_kcount", ASSUMED.searches),
    )
