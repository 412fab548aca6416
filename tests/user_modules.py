"""A user's own code: a package with a data file, a module that it imports late, and a module of rules."""

OWN_CODE = (
    "--method",
    "newsroom.methods:announce",
    "--rule",
    "newsroom_rules:no_sport",
    "--rule",
    "newsroom_rules:no_whales",
)
_FILES = {
    "newsroom/__init__.py": "",
    "newsroom/opening.txt": "Here is the news.",
    "newsroom/methods.py": """
from pathlib import Path

def announce(stories):
    from newsroom_words import first_line

    if any("comet" in story.id for story in stories):
        raise LookupError("no comets")
    opening = Path(__file__).with_name("opening.txt").read_text()
    return [f"{opening} {first_line(story.documents[0].text)}" for story in stories]
""",
    "newsroom_words.py": "import numpy\ndef first_line(text): return text.splitlines()[0]",
    "newsroom_rules.py": """
def no_sport(document):
    return "<b>sport" if "National Cup" in document.text else None

def no_whales(document):
    return 1 / 0 if "whale" in document.doc_id else None
""",
}


def write_own_code(folder):
    for name, source in _FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(source)
    return folder
