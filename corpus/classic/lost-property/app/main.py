"""Lost property on the Vale tramway. Passengers post what they have found, and owners put in a claim."""

from os import environ

import click
from flask import Flask

import typeset
from counter import counter
from register import Claim, database, open_register

app = Flask(__name__)
app.config.from_mapping(SECRET_KEY=environ["SECRET_KEY"], SESSION_COOKIE_SAMESITE="Lax", MAX_CONTENT_LENGTH=32_000)
app.jinja_env.filters.update(paragraphs=typeset.paragraphs, marked=typeset.marked, ago=typeset.ago)
app.register_blueprint(counter)
open_register()


@app.teardown_request
def shut_register(_error: BaseException | None) -> None:
    database.close()


@app.cli.command("claims")
def print_claims() -> None:
    """List the claims for the counter staff, who ring the owners back."""
    for claim in Claim.select().order_by(Claim.item):
        click.echo(f"{claim.item.name!r}\t{claim.telephone!r}\t{claim.marks!r}")
