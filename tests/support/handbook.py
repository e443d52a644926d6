"""A small invented folder of documents, and a question that it answers."""

QUESTION = "What are the storage limits of Larkspur, and how long does it keep backups?"
FACTS = ("500 GB", "35 days")

_FILES = {
    "limits.md": """# Larkspur storage limits

Larkspur limits the storage of each workspace by plan. A single file can be at most 5 GB.

| Plan | Storage limit | Members |
|---|---|---|
| Starter | 10 GB | 3 |
| Team | 500 GB | 50 |

## Going over the limit

Larkspur refuses new uploads when a workspace is over its storage limit.
""",
    "backups.html": """<html><head><title>Larkspur backups</title></head><body>
<nav><a href="/">Home</a> <a href="/pricing">Pricing</a> <a href="/login">Log in</a></nav>
<main><h1>Larkspur backups</h1>
<h2 id="retention">How long backups are kept</h2>
<p>Larkspur takes a backup every night and keeps each backup for 35 days.</p>
<p>Backups of a deleted workspace are erased after 7 days.</p></main></body></html>""",
    "canteen.txt": "The canteen serves soup on Mondays. Guests must sign in at the front desk.\n",
}


def write_handbook(parent):
    folder = parent / "handbook"
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in _FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder
