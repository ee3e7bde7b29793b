from difflib import HtmlDiff

import nh3
from markdown import markdown
from markupsafe import Markup

EXTENSIONS = ["attr_list", "sane_lists", "tables"]
CLASSES = {"p": {"serves", "tip"}}


def recipe_html(source: str) -> Markup:
    text = nh3.clean(source, allowed_classes=CLASSES)
    text = markdown(text, extensions=EXTENSIONS)
    return Markup(text)


def side_by_side(before: str, after: str) -> Markup:
    table = HtmlDiff().make_table(before.splitlines(), after.splitlines(), "Before", "After")
    return Markup(table)
