from flask import abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask.views import MethodView
from lxml import etree

from .grid import LAYERS, Tile
from .upstream import TILE_SERVER

WALKING_ZOOM = 12
COUNTY_TOWN = Tile.covering(54.3, -2.2, WALKING_ZOOM)


class Index(MethodView):
    def get(self) -> ResponseReturnValue:
        return render_template("index.html", layers=LAYERS, server=TILE_SERVER)


class CacheReport(MethodView):
    def get(self) -> ResponseReturnValue:
        return {"layers": len(LAYERS), "cached_layers": len(list(current_app.config["TILE_CACHE"].iterdir()))}


class Viewer(MethodView):
    def get(self, slug: str) -> ResponseReturnValue:
        layer = LAYERS.get(slug) or abort(404)
        deepest = int(layer["deepest"])
        tile = Tile(*(request.args.get(axis, start, type=int) for axis, start in COUNTY_TOWN._asdict().items()))
        if not tile.on_map(deepest):
            abort(404)
        moves = {label: near for label, near in tile.neighbours().items() if near.on_map(deepest)}
        return render_template("viewer.html", slug=slug, layer=layer, tile=tile, moves=moves)


class Locator(MethodView):
    def get(self) -> ResponseReturnValue:
        try:
            tile = Tile.covering(float(request.args["lat"]), float(request.args["lon"]), WALKING_ZOOM)
        except ValueError:
            abort(400, "Give latitude and longitude in decimal degrees.")
        return redirect(url_for("Viewer", slug="footpaths", zoom=tile.zoom, x=tile.x, y=tile.y))


class WalkPlanner(MethodView):
    """Lists the sheets that a recorded walk crosses. The upload is not kept."""

    def get(self) -> ResponseReturnValue:
        return render_template("walk.html")

    def post(self) -> ResponseReturnValue:
        upload = request.files["gpx"].read()
        if b"<!DOCTYPE" in upload:
            abort(400, "That is not a GPX track.")
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
        try:
            track = etree.fromstring(upload, parser)
            points = [(float(point.get("lat", "")), float(point.get("lon", ""))) for point in track.iter("{*}trkpt")]
            sheets = sorted({Tile.covering(*point, WALKING_ZOOM) for point in points})
        except (etree.XMLSyntaxError, ValueError):
            abort(400, "That is not a GPX track.")
        return render_template("walk.html", name=track.findtext(".//{*}name") or "Your walk", sheets=sheets[:100])
