"""Chooses the vault. A search pays for every import here, so there are few."""

from pathlib import Path

from research_module.contracts.config import ResearchModuleConfig
from research_module.sources.read.encoding import decode_text
from research_module.vault.place import Vault


def projects_folder(config: ResearchModuleConfig) -> Path:
    return config.workspace / "vault" / "projects"


def build_vault(config: ResearchModuleConfig, slug: str | None) -> Vault:
    folder = projects_folder(config) / slug if slug else config.workspace / "vault"
    return Vault(folder, config.vault_fresh_days, decode_text)
