from difflib import SequenceMatcher

import nh3
from markdown import markdown
from markupsafe import Markup, escape

EXTENSIONS = ["attr_list", "sane_lists", "tables"]
CLASSES = {"p": {"serves", "tip"}}


def recipe_html(source: str) -> Markup:
    text = nh3.clean(source, allowed_classes=CLASSES)
    text = markdown(text, extensions=EXTENSIONS)
    return Markup(text)


def side_by_side(before: str, after: str) -> Markup:
    old, new = before.splitlines(), after.splitlines()
    rows = ""
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        left = "<br>".join(escape(line) for line in old[old_start:old_end])
        right = "<br>".join(escape(line) for line in new[new_start:new_end])
        rows += f'<tr class="{kind}"><td>{left}</td><td>{right}</td></tr>'
    return Markup(f"<table><tr><th>Before</th><th>After</th></tr>{rows}</table>")
