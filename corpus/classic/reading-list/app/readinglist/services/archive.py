import os
from urllib.parse import quote

import requests

from ..errors import ServiceError

ARCHIVE = os.environ.get("ARCHIVE_URL", "http://archive.example.org")


def has_copy(url: str) -> bool:
    lookup = f"{ARCHIVE}/copies?of={quote(url, safe='')}"
    try:
        return requests.head(lookup, timeout=4, allow_redirects=False).status_code == 200
    except requests.RequestException:
        raise ServiceError("The archive is not answering.", 503) from None
