"""The entry point: uvicorn deploy.asgi:application"""

import base64
import hmac
import os

from pydantic import SecretStr

from deploy.gateway import app, main


def derive_key(purpose: str) -> SecretStr:
    digest = hmac.digest(os.environ["SECRET_KEY"].encode(), purpose.encode(), "sha512")
    return SecretStr(base64.urlsafe_b64encode(digest).decode())


settings = main.get_settings()
settings.jwt_secret_key = derive_key("tokens")
settings.csrf_secret_key = derive_key("forms")
settings.auth_encryption_secret = derive_key("storage")

application = app
