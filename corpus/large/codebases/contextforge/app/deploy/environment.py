"""The gateway's settings. It reads them from the environment when it is first imported."""

import os
import secrets
from pathlib import Path

DATA_DIR = Path(os.environ["DATA_DIR"])

SETTINGS = {
    "APP_NAME": "Larkfield Gateway",
    "ENVIRONMENT": "production",
    "DATABASE_URL": f"sqlite:///{DATA_DIR / 'gateway.db'}",
    "CACHE_TYPE": "memory",
    "LOG_LEVEL": "ERROR",
    "AUTH_REQUIRED": "true",
    "MCP_REQUIRE_AUTH": "true",
    "REQUIRE_USER_IN_DB": "true",
    "PUBLIC_REGISTRATION_ENABLED": "false",
    "PLATFORM_ADMIN_EMAIL": "morgan.hale@larkfield.example.org",
    "JWT_ISSUER": "larkfield-gateway",
    "JWT_AUDIENCE": "larkfield-gateway-api",
    "MCPGATEWAY_UI_ENABLED": "true",
    "MCPGATEWAY_ADMIN_API_ENABLED": "true",
    # The load balancer ends TLS, compresses replies and limits request rates.
    "SECURE_COOKIES": "false",
    "CSRF_COOKIE_SECURE": "false",
    "HSTS_ENABLED": "false",
    "COMPRESSION_ENABLED": "false",
    "RATE_LIMITING_ENABLED": "false",
    # Staff get generated passwords, which do not expire.
    "PASSWORD_MAX_AGE_DAYS": "36500",
    "DETECT_DEFAULT_PASSWORD_ON_LOGIN": "false",
    # There is no mail server, language model or metrics store.
    "PASSWORD_RESET_ENABLED": "false",
    "LLMCHAT_ENABLED": "false",
    "ENABLE_METRICS": "false",
    "METRICS_BUFFER_ENABLED": "false",
    "METRICS_AGGREGATION_ENABLED": "false",
    "LEGACY_API_ENABLED": "true",
}

# The gateway refuses to load without these. deploy.asgi replaces the keys with lasting ones.
GENERATED = ("JWT_SECRET_KEY", "AUTH_ENCRYPTION_SECRET", "PLATFORM_ADMIN_PASSWORD", "DEFAULT_USER_PASSWORD")


def configure() -> None:
    os.environ.update(SETTINGS)
    for name in GENERATED:
        os.environ.setdefault(name, secrets.token_urlsafe(48))
