"""`python -m research_module` is the `research` command."""

from research_module.cli.main import main

main()
