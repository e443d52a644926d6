from research_module.contracts.report import ReportBlock, Statement
from research_module.phases.synthesis.sections import with_tables_joined


def table(header, row, label=""):
    rows = [Statement(text=row, claim_ids=["c"], cells=[row])]
    return ReportBlock(kind="table", header=[header], statements=rows, label=label)


def test_neighbouring_tables_join_only_with_the_same_columns_and_no_label_between():
    blocks = [table("A", "1"), table("A", "2"), table("B", "3"), table("B", "4", "Elsewhere")]
    rows = [[row.text for row in block.statements] for block in with_tables_joined(blocks)]
    assert rows == [["1", "2"], ["3"], ["4"]]
