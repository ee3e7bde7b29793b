from flask import Blueprint, abort, current_app, redirect, render_template, request, session, url_for
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from register import DEPOTS, KINDS, Claim, Item
from slips import ClaimSlip, FoundSlip, PrintSlip

counter = Blueprint("counter", __name__)
NEWEST = 60


@counter.context_processor
def furniture() -> dict[str, object]:
    return {"depots": DEPOTS, "kinds": KINDS, "print_slip": PrintSlip(formdata=None, size=session.get("size"))}


@counter.route("/health")
def tally() -> dict[str, int]:
    return {"items": Item.select().count()}


@counter.route("/")
def browse() -> str:
    term = request.args.get("q", "").strip()[:70]
    items = Item.select().where(Item.name.contains(term))
    if kind := request.args.get("kind"):
        items = items.where(Item.kind == kind)
    return render_template("browse.html", items=items.order_by(Item.id.desc()).limit(NEWEST), term=term)


@counter.route("/depots/<code>")
def depot(code: str) -> str:
    if code not in DEPOTS:
        abort(404)
    items = Item.select().where(Item.depot == code).order_by(Item.id.desc()).limit(NEWEST)
    return render_template("browse.html", items=items, term="", place=DEPOTS[code])


@counter.route("/found", methods=["GET", "POST"])
def hand_in() -> Response | str:
    slip = FoundSlip()
    if not slip.validate_on_submit():
        return render_template("slip.html", slip=slip, heading="I have found something")
    item = Item.create(
        name=slip.name.data, kind=slip.kind.data, depot=slip.depot.data, description=slip.description.data
    )
    return redirect(url_for(".ticket", number=item.id))


@counter.route("/items/<int(max=9999999):number>")
def ticket(number: int) -> str:
    item = Item.get_or_none(id=number) or abort(404)
    return render_template("ticket.html", item=item)


@counter.route("/items/<int(max=9999999):number>/claim", methods=["GET", "POST"])
def claim(number: int) -> str:
    item = Item.get_or_none(id=number) or abort(404)
    slip = ClaimSlip()
    if not slip.validate_on_submit():
        return render_template("slip.html", slip=slip, heading=f"Claim: {item.name}")
    Claim.create(item=item, telephone=slip.telephone.data, marks=slip.marks.data)
    return render_template("claimed.html", item=item)


@counter.route("/print-size", methods=["POST"])
def print_size() -> Response:
    slip = PrintSlip()
    if slip.validate_on_submit():
        session["size"] = slip.size.data
    page = request.form.get("page", "/")[:200]
    try:
        endpoint, values = current_app.url_map.bind(request.host).match(page, "GET")
        page = url_for(endpoint, **values)
    except HTTPException:
        page = url_for(".browse")
    return redirect(page)
