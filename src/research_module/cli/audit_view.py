"""An audit's verdicts, as a table."""

import sys

from research_module.api.audits import AuditOutput
from research_module.cli import terminal

_COLOURS = {
    "supported": "green",
    "uncited": "dim",
    "unsupported": "red",
    "contradicted": "red",
    "misattributed": "red",
}
_LOG_WIDTH = 120


def present_audit(output: AuditOutput, as_json: bool) -> int:
    if as_json:
        terminal.out_json(output.model_dump(mode="json"))
    elif output.statements:
        _print_table(output)
    sys.stdout.flush()
    failed = output.failure_category and not output.statements
    terminal.say(
        f"Error ({output.failure_category}): {output.message}" if failed else output.message
    )
    return output.exit_code


def _print_table(output: AuditOutput) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("Line", "Verdict", "Statement and reason", box=box.HORIZONTALS, show_lines=True)
    table.columns[1].no_wrap = True
    table.columns[2].overflow = "fold"
    for statement in output.statements:
        colour = _COLOURS.get(statement.verdict, "yellow")
        body = Text(terminal.plain(statement.text))
        if statement.verdict not in ("supported", "uncited"):
            body.append(f"\n→ {terminal.plain(statement.reason)}", colour)
        if statement.quote:
            body.append(f"\nSource: “{terminal.plain(statement.quote)}”", "dim")
        table.add_row(str(statement.line), Text(statement.verdict, colour), body)
    Console(width=None if sys.stdout.isatty() else _LOG_WIDTH).print(table)
