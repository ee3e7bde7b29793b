"""One Diary: school, club and council calendars, shown as a single agenda."""

import hmac
import os
import secrets
from http.client import HTTPException
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, build_opener

from flask import Flask, Response, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

import days_off
import ics
import keepsakes

app = Flask(__name__)
app.secret_key = os.environ["SECRET_KEY"]
app.config.update(MAX_CONTENT_LENGTH=8192, SESSION_COOKIE_SAMESITE="Strict")

COUNCIL = "http://diary.council.example/"
PROVIDERS = ("diary.council.example", "terms.schools.example", "fixtures.league.example")
SUGGESTED = ("bins/north.ics", "http://terms.schools.example/hillside.ics")
MOST_FEEDS = 6


class Unavailable(Exception):
    pass


class StayPut(HTTPRedirectHandler):
    def redirect_request(self, *details: object, **named: object) -> None:
        return None


def locate(address: str) -> str:
    """The council's own calendars may be given by their path alone."""
    parts = urlsplit(address)
    if parts.netloc and parts.netloc.lower() not in PROVIDERS:
        raise Unavailable("We do not read calendars from that provider.")
    return urljoin(COUNCIL, address)


def download(address: str) -> str:
    try:
        with build_opener(StayPut).open(locate(address), timeout=4) as reply:
            return reply.read(500_000).decode("utf-8", "replace")
    except (OSError, ValueError, HTTPException) as error:
        raise Unavailable("That calendar could not be fetched.") from error


def chosen_feeds() -> list[str]:
    addresses = [address.strip() for address in request.values.getlist("feed") if address.strip()]
    if not 1 <= len(addresses) <= MOST_FEEDS or max(map(len, addresses)) > 400:
        abort(400, f"Give from one to {MOST_FEEDS} calendar addresses.")
    return addresses


def combined(addresses: list[str]) -> list[ics.Event]:
    return sorted({event for address in addresses for event in ics.parse(download(address))})


@app.template_global()
def form_stamp() -> str:
    return session.setdefault("stamp", secrets.token_urlsafe(24))


@app.errorhandler(Unavailable)
def unavailable(error: Unavailable) -> ResponseReturnValue:
    return render_template("sorry.html", reason=error), 422


@app.route("/health")
def running() -> ResponseReturnValue:
    return Response("running", mimetype="text/plain")


@app.route("/")
def choose() -> ResponseReturnValue:
    return render_template("choose.html", providers=PROVIDERS, suggested=SUGGESTED, regions=days_off.FEATURED)


@app.route("/agenda")
def agenda() -> ResponseReturnValue:
    feeds = chosen_feeds()
    return render_template("agenda.html", heading="Your agenda", events=combined(feeds), feeds=feeds)


@app.route("/merged.ics")
def subscription() -> ResponseReturnValue:
    return Response(ics.write(combined(chosen_feeds())), mimetype="text/calendar")


@app.route("/examine")
def examine() -> ResponseReturnValue:
    text = download(chosen_feeds()[0])
    return render_template("examine.html", found=len(ics.parse(text)), opening=text.splitlines()[:40])


@app.route("/holidays")
def holidays() -> ResponseReturnValue:
    events = days_off.published_for(request.args.get("region", "gb-eng")) or abort(404)
    return render_template("agenda.html", heading="Public holidays", events=events)


@app.route("/kept", methods=["POST"])
def keep() -> ResponseReturnValue:
    if not hmac.compare_digest(request.form.get("stamp", "").encode(), form_stamp().encode()):
        abort(400, "The form has expired. Go back and reload it.")
    code = keepsakes.remember(request.form.get("label", "").strip()[:80] or "My calendars", chosen_feeds())
    return redirect(url_for("kept", code=code), 303)


@app.route("/kept/<code>")
def kept(code: str) -> ResponseReturnValue:
    label, feeds = keepsakes.recall(code) or abort(404)
    return render_template("kept.html", label=label, feeds=feeds)
