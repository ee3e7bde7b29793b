"""Gift vouchers for the Saltmarsh Lido and its steam rooms."""

import os

from flask import Flask

from giftdesk import ledger, offers, promotions, vouchers

kiosk = Flask("giftdesk")
kiosk.secret_key = os.environ["SECRET_KEY"]
kiosk.config["MAX_CONTENT_LENGTH"] = 8_000
kiosk.config["SESSION_COOKIE_SAMESITE"] = "Strict"

for part in (offers, promotions, vouchers):
    kiosk.register_blueprint(part.desk)

ledger.open_books(os.path.join(os.environ["DATA_DIR"], "ledger.sqlite"))


@kiosk.teardown_request
def release_connection(_error: BaseException | None) -> None:
    ledger.books.close()


@kiosk.template_filter()
def sterling(pence: int) -> str:
    return f"£{pence // 100}.{pence % 100:02}"


@kiosk.route("/health")
def heartbeat() -> dict[str, int]:
    return {"treats": ledger.Treat.select().count()}
