"""Cut-to-length quotes for Alder Wharf Timber."""

import os

from flask import Flask
from flask_wtf.csrf import CSRFProtect

import counter
import ledger
import pricing

URLS = (
    ("GET", "/", counter.price_list),
    ("GET", "/health", counter.health),
    ("GET", "/compare", counter.compare),
    ("GET", "/care", counter.care_sheet),
    ("GET", "/quote", counter.show_quote),
    ("POST", "/quote/cuts", counter.add_cut),
    ("POST", "/quote/cuts/<int(max=999999999):cut_id>/remove", counter.remove_cut),
)

app = Flask(__name__)
app.secret_key = os.environ["SECRET_KEY"]
app.config["SESSION_COOKIE_SAMESITE"] = "Lax"
app.config["MAX_CONTENT_LENGTH"] = 8192
app.add_template_filter(pricing.pounds)
CSRFProtect(app)

for method, rule, view in URLS:
    app.add_url_rule(rule, view_func=view, methods=[method])

ledger.install()
