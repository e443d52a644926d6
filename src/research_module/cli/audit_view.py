"""An audit's verdicts, as a table."""

import sys

from research_module.api.audits import AuditOutput
from research_module.api.fencing import fenced_data, fenced_text
from research_module.cli import terminal
from research_module.contracts.audit import AuditedStatement

_COLOURS = {
    "supported": "green",
    "uncited": "dim",
    "unsupported": "red",
    "contradicted": "red",
    "misattributed": "red",
}
_LOG_WIDTH = 120


def present_audit(output: AuditOutput, as_json: bool, *, fenced: bool = False) -> int:
    if as_json:
        data = output.model_dump(mode="json")
        terminal.out_json(fenced_data(data) if fenced else data)
    elif output.statements and fenced:
        terminal.out(fenced_text("\n\n".join(map(_as_text, output.statements))))
    elif output.statements:
        _print_table(output)
    sys.stdout.flush()
    failed = output.failure_category and not output.statements
    terminal.say(
        f"Error ({output.failure_category}): {output.message}" if failed else output.message
    )
    return output.exit_code


def _as_text(statement: AuditedStatement) -> str:
    lines = [f"Line {statement.line}, {statement.verdict}: {statement.text}", statement.reason]
    return "\n".join([*lines, f"Source: “{statement.quote}”"] if statement.quote else lines)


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
        if statement.verdict != "uncited":
            body.append(f"\n→ {terminal.plain(statement.reason)}", colour)
        if statement.quote:
            body.append(f"\nSource: “{terminal.plain(statement.quote)}”", "dim")
        table.add_row(str(statement.line), Text(statement.verdict, colour), body)
    Console(width=None if sys.stdout.isatty() else _LOG_WIDTH).print(table)
