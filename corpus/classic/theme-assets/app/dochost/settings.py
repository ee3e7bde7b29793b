"""The manual.yml at the top of each manual."""

from typing import Any

import yaml

from . import volume


class SettingsLoader(yaml.SafeLoader):
    """Reads `yes`, `no` and `1.10` as the page names that authors mean by them."""

    yaml_implicit_resolvers: dict[Any, Any] = {}


def parse(source: str) -> dict[str, Any]:
    try:
        settings = yaml.load(source, Loader=SettingsLoader)
    except Exception as error:
        raise ValueError("This is not YAML that we can read.") from error
    if not isinstance(settings, dict):
        raise ValueError("The file must be a mapping.")
    return settings


def of_manual(manual: str) -> dict[str, Any]:
    return parse((volume.MANUALS / manual / "manual.yml").read_text(encoding="utf-8"))


def remarks(settings: dict[str, Any]) -> list[str]:
    found = []
    if not isinstance(settings.get("title"), str):
        found.append("Give the manual a title.")
    if settings.get("theme") not in volume.folders(volume.THEMES):
        found.append("Choose one of the installed themes.")
    pages = settings.get("pages")
    if not isinstance(pages, list) or not pages or not all(isinstance(page, str) for page in pages):
        found.append("List at least one page by its name.")
    return found
