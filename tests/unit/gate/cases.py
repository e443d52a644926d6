"""Invented sources, each with model-labelled statements that it does and does not support."""

REVIEW = """# Norvane Logistics yearly report

Norvane's operating profit fell 4.8% to €312 million in 2023. The group runs 240 depots and employs
18,500 people. Its chief executive, Ilse Brandt, said: "We have no plans to close any depot before
2027." Norvane denied that it had overcharged customers. The board might sell the rail unit.
Freight volume rose 6% in Spain and fell 2% in Italy. Norvane bought Tessaro on 14 June 2022.
Sales were $3.1 billion in 2022 and $3.4 billion in 2023. Delivery takes 3 to 5 days.
Refunds of up to $250 are paid within a week. Some depots run on solar power.
Competitors raised their fees last spring. The merger will close if regulators approve it.
The claim that drivers were underpaid is false. Norvane will launch a parcel service in Oslo.

| Tier | Monthly fee | Parcels | Tracking |
|---|---|---|---|
| Basic | £12 | 50 | No |
| Business | £85 | 1,000 | Yes |

| Region | 2022 (€ million) | 2023 (€ million) |
|---|---|---|
| North | 410 | 455 |
| South | 380 | 362 |

The following are not accepted:

- Live animals
- Loose batteries
"""

MANUAL = """# Quillstore 3.10

Quillstore does not support nested transactions. Each index can hold at most 32 columns.
The default timeout is 30 seconds. Writers block readers during a checkpoint.
Quillstore is faster than Pebblebase on small files. Backups are encrypted, but logs are not.
A single node stores 2 TB. The hosted edition costs $20 per month. The probe survives at -40 °C.
Twenty-five customers took part in the trial. Adoption rose from 12% to 31%.
The drug did not reduce mortality. The cache isn't shared between sessions.
"""

GERMAN = """# Jahresbericht der Halden AG

Der Gewinn sank um 7,25 % auf 1.450 Millionen Euro. Das Unternehmen wird die Preise nicht erhöhen.
Halden beschäftigt 12.300 Mitarbeiter. Die Fabrik in Bremen wurde am 5. Mai 2021 eröffnet.
Der Vorstand könnte die Sparte verkaufen.
"""

CHINESE = """# 星河科技年报

星河科技2024年净利润下降12.5%，为3.2亿元。公司没有裁员。该公司可能在成都建设新工厂。
星河科技收购了蓝海数据。员工总数为三千五百人。公司否认产品存在安全问题。
"""

JAPANESE = """# 青空電機の決算

青空電機の売上高は2024年に8%増加し、1億2000万円となった。同社は値上げを実施しない。
新工場は2025年3月に稼働した。
"""

CASES = [
    (
        REVIEW,
        [
            "Norvane's operating profit fell 4.8% in 2023.",
            "In 2023, Norvane's operating profit declined by 4.8 percent.",
            "Norvane's operating profit was €0.312 billion in 2023.",
            "Operating profit was 312 million euros in 2023.",
            "Operating profit was about €310 million.",
            "Norvane runs 240 depots.",
            "Norvane has 18,500 employees.",
            "Norvane employs more than 18,000 people.",
            "However, Norvane runs 240 depots and employs 18500 people.",
            "Ilse Brandt said “we have no plans to close any depot”.",
            "Brandt said 'We have no plans to close any depot before 2027'.",
            'Ilse Brandt said "We have no plans to close […] before 2027".',
            "Norvane denied that it had overcharged customers.",
            "The board might sell the rail unit.",
            "The board may sell the rail unit.",
            "Freight volume fell 2% in Italy.",
            "Freight volume grew 6% in Spain.",
            "Norvane bought Tessaro on June 14, 2022.",
            "Norvane acquired Tessaro on 2022-06-14.",
            "Norvane bought Tessaro in June 2022.",
            "Tessaro was bought by Norvane in 2022.",
            "Sales were $3,400 million in 2023.",
            "Sales were $3.1bn in 2022.",
            "Sales rose 9.7%, from $3.1 billion in 2022 to $3.4 billion in 2023.",
            "Delivery takes 3–5 days.",
            "Delivery takes between three and five days.",
            "Some depots run on solar power.",
            "The Business tier costs £85 per month.",
            "The Basic tier has a monthly fee of £12.",
            "The Business tier includes 1,000 parcels.",
            "The Basic tier allows 50 parcels.",
            "The Business tier includes tracking.",
            "The Basic tier has no tracking.",
            "The North region had €455 million in 2023.",
            "Live animals are not accepted.",
            "Norvane runs 240 depots, and Norvane bought Tessaro in 2022.",
        ],
        [
            "Norvane's operating profit fell 4.9% in 2023.",
            "Norvane's operating profit fell 8% in 2023.",
            "Norvane's operating profit rose 4.8% in 2023.",
            "Norvane's operating profit fell to 4.8% in 2023 from €312 million.",
            "Norvane's operating profit fell by €312 million in 2023.",
            "Norvane's operating profit fell 4.8% in 2022.",
            "Norvane's operating profit fell 4.8 percentage points in 2023.",
            "Norvane's operating profit fell 6% in 2023.",
            "Operating profit was $312 million in 2023.",
            "Operating profit was €312 billion in 2023.",
            "Operating profit was €312 in 2023.",
            "Norvane's operating loss was €312 million in 2023.",
            "Norvane's revenue fell 4.8% in 2023.",
            "Norvane runs 24 depots.",
            "Norvane runs 18,500 depots.",
            "Norvane runs 240 ships.",
            "Norvane employs 240 people.",
            "Norvane employs fewer than 18,000 people.",
            "Norvane runs 240 depots and has gone bankrupt.",
            'Brandt said "We have plans to close any depot".',
            'Brandt said "We have ... plans to close any depot".',
            'Brandt spoke of "plans to close any depot before 2027".',
            "Brandt said «we are done for».",
            "Brandt said 'we are done for'.",
            'Otto Brandt said "We have no plans to close any depot".',
            "Norvane had overcharged customers.",
            'Norvane admitted "it had overcharged customers".',
            "The board will sell the rail unit.",
            "The board plans to sell the rail unit.",
            "Tessaro runs 240 depots.",
            "The board sold the rail unit.",
            "Freight volume fell 2% in Spain.",
            "Freight volume rose 6% in Italy.",
            "Freight volume rose in Italy.",
            "Tessaro bought Norvane on 14 June 2022.",
            "Norvane was bought by Tessaro.",
            "Norvane bought Zelkova on 14 June 2022.",
            "Norvane bought Oslo on 14 June 2022.",
            "Norvane sold Tessaro on 14 June 2022.",
            "Norvane did not buy Tessaro.",
            "Norvane bought Tessaro on 15 June 2022.",
            "Norvane bought Tessaro in July 2022.",
            "Norvane bought Tessaro in 2023.",
            "Sales were $3.4 billion in 2022.",
            "Sales were $3.4 billion in 2021.",
            "Freight volume rose 2% in Spain and fell 6% in Italy.",
            "Sales rose 15%, from $3.1 billion in 2022 to $3.4 billion in 2023.",
            "Sales fell 9.7%, from $3.1 billion in 2022 to $3.4 billion in 2023.",
            "Delivery takes 3 days.",
            "Delivery takes 3 to 5 weeks.",
            "Refunds of at least $250 are paid within a week.",
            "All depots run on solar power.",
            "Norvane raised its fees last spring.",
            "The merger will close.",
            "Drivers were underpaid.",
            "Norvane launched a parcel service in Oslo.",
            "The Basic tier costs £85 per month.",
            "The Business tier costs £85 per year.",
            "The Business tier includes 50 parcels.",
            "The Basic tier includes tracking.",
            "The Business tier has no tracking.",
            "The North region had €410 million in 2023.",
            "The South region had €455 million in 2023.",
            "Live animals are accepted.",
            "Norvane runs 240 depots, see https://norvane.example/depots.",
        ],
    ),
    (
        MANUAL,
        [
            "Quillstore doesn't support nested transactions.",
            "Quillstore 3.10 does not support nested transactions.",
            "An index can hold up to 32 columns.",
            "The default timeout is thirty seconds.",
            "The default timeout is 30,000 ms.",
            "Backups are encrypted.",
            "A single node stores 2,000 GB.",
            "The hosted edition costs $20/month.",
            "The hosted edition costs $20 a month, or $240 a year.",
            "25 customers took part in the trial.",
            "Adoption rose to 31%.",
            "Adoption rose 19 percentage points, from 12% to 31%.",
            "The cache is not shared between sessions.",
        ],
        [
            "Quillstore supports nested transactions.",
            "Quillstore 3.1 does not support nested transactions.",
            "An index can hold at least 32 columns.",
            "The default timeout is 30 minutes.",
            "The default timeout is forty seconds.",
            "Readers block writers during a checkpoint.",
            "Pebblebase is faster than Quillstore on small files.",
            "Quillstore is slower than Pebblebase on small files.",
            "Backups are not encrypted.",
            "Logs are encrypted.",
            "A single node stores 2 GB.",
            "The hosted edition costs $20 a year.",
            "The probe survives at 40 °C.",
            "Five customers took part in the trial.",
            "Adoption rose from 31% to 12%.",
            "Adoption rose 31%.",
            "The drug reduced mortality.",
            "The cache is shared between sessions.",
        ],
    ),
    (
        GERMAN,
        [
            "Der Gewinn sank um 7,25 Prozent.",
            "Der Gewinn sank auf 1,45 Milliarden Euro.",
            "Halden beschäftigt 12.300 Mitarbeiter.",
            "Die Fabrik in Bremen wurde am 05.05.2021 eröffnet.",
            "Halden wird die Preise nicht erhöhen.",
        ],
        [
            "Der Gewinn sank um 72,5 %.",
            "Der Gewinn sank um 725 %.",
            "Der Gewinn stieg um 7,25 %.",
            "Der Gewinn sank auf 1,45 Millionen Euro.",
            "Das Unternehmen wird die Preise erhöhen.",
            "Halden beschäftigt 12,3 Mitarbeiter.",
            "Die Fabrik in Hamburg wurde am 5. Mai 2021 eröffnet.",
            "Der Vorstand wird die Sparte verkaufen.",
            "Halden sagte „wir verlassen den Markt“.",
        ],
    ),
    (
        CHINESE,
        [
            "星河科技2024年净利润下降12.5%。",
            "净利润下降百分之十二点五。",
            "净利润为32000万元。",
            "员工总数为3500人。",
            "星河科技可能在成都建设新工厂。",
        ],
        [
            "星河科技2024年净利润增长12.5%。",
            "净利润下降2.5%。",
            "净利润为3.2万元。",
            "净利润为3.2亿美元。",
            "公司裁员。",
            "该公司将在成都建设新工厂。",
            "蓝海数据收购了星河科技。",
            "员工总数为五百人。",
            "产品存在安全问题。",
            "公司表示“我们将退出市场”。",
        ],
    ),
    (
        JAPANESE,
        [
            "青空電機の売上高は8%増加した。",
            "売上高は1.2億円となった。",
            "青空電機は値上げを実施しない。",
        ],
        [
            "青空電機の売上高は18%増加した。",
            "青空電機の売上高は8%減少した。",
            "売上高は2000万円となった。",
            "同社は値上げを実施する。",
            "新工場は2025年4月に稼働した。",
            "同社は「市場から撤退する」と述べた。",
        ],
    ),
]
TRUE = [(text, statement) for text, true, _ in CASES for statement in true]
FALSE = [(text, statement) for text, _, false in CASES for statement in false]
