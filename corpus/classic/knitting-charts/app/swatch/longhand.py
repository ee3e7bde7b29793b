"""Charts typed out by hand, for those without the desktop program."""

from datetime import date

import yaml

from .chart import Chart, ChartError


def spell_out(chart: Chart) -> str:
    outline = {"title": chart.title, "yarns": chart.yarns, "rows": chart.rows, "uses": chart.uses}
    return yaml.dump(outline, sort_keys=False, allow_unicode=True)


def take_down(text: str) -> Chart:
    try:
        outline = yaml.load(text, Loader=yaml.BaseLoader)
        return Chart(outline["title"], str(date.today()), outline["yarns"], outline["rows"], outline.get("uses", []))
    except (yaml.YAMLError, KeyError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise ChartError("Keep to the layout of the example: title, yarns and rows.") from error
