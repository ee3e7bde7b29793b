import logging
from dataclasses import asdict

import requests

from .events import Event
from .tables import Alert

log = logging.getLogger(__name__)


def notify_members(event: Event) -> None:
    for alert in Alert.select().where(Alert.kiln == event.details["kiln"]):
        try:
            deliver(alert.address, event)
        except (OSError, ValueError) as error:
            log.warning("Alert %d was not delivered: %s", alert.id, type(error).__name__)


def deliver(address: str, event: Event) -> None:
    with requests.Session() as caller:
        caller.trust_env = False
        caller.hooks["response"].append(lambda answer, **_: answer.close())
        caller.headers["User-Agent"] = "kilnbook/1.2"
        with caller.post(address, json=asdict(event), timeout=2, stream=True) as reply:
            reply.raise_for_status()
