"""Lets one part of the studio react to what another has done."""

import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    topic: str
    details: dict[str, str | int]


listeners: defaultdict[str, set[Callable[[Event], None]]] = defaultdict(set)


def subscribe(topic: str, listener: Callable[[Event], None]) -> None:
    listeners[topic].add(listener)


def publish(topic: str, **details: str | int) -> None:
    for listener in listeners[topic]:
        try:
            listener(Event(topic, details))
        except Exception:
            logging.getLogger(__name__).exception("A listener for %s failed", topic)
