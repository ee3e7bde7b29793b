"""Each branch drops a YAML file of its properties into the feeds folder. They are read at start-up."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

OPENING_STOCK = Path(__file__).with_name("opening_stock")


class FeedLoader(yaml.SafeLoader):
    """Knows the !weekly tag, for branches that quote rent by the week."""


def monthly_rent(loader: FeedLoader, node: yaml.ScalarNode) -> int:
    return round(int(loader.construct_scalar(node)) * 52 / 12)


FeedLoader.add_constructor("!weekly", monthly_rent)


def read_feed(feed: Path) -> list[dict[str, Any]]:
    with feed.open(encoding="utf-8") as stream:
        return yaml.load(stream, Loader=FeedLoader) or []


def all_properties(folder: Path) -> Iterator[dict[str, Any]]:
    folder.mkdir(exist_ok=True)
    for first in OPENING_STOCK.iterdir():
        if not (folder / first.name).exists():
            shutil.copyfile(first, folder / first.name)
    for feed in sorted(folder.glob("*.yaml")):
        yield from read_feed(feed)
