from typing import Any

from django.conf import settings
from django.http import HttpRequest


def exported_settings(request: HttpRequest) -> dict[str, Any]:
    """Gives templates the settings that SETTINGS_EXPORT names, and no others."""
    return {"settings": {name: getattr(settings, name) for name in settings.SETTINGS_EXPORT}}
