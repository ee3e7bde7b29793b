"""The views that talk to the tile server."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import requests
from flask import Response, abort, current_app, render_template, request
from flask.views import MethodView

from .grid import LAYERS, Tile

TILE_SERVER = "http://tiles.example.org"
LARGEST_REPLY = 500_000


class ServerView(MethodView):
    def download(self, address: str) -> bytes:
        content = b""
        try:
            with requests.get(address, timeout=4, allow_redirects=False, stream=True) as reply:
                if reply.status_code != 200:
                    abort(404, "The tile server has nothing at that address.")
                for chunk in reply.iter_content(16_384):
                    content += chunk
                    if len(content) > LARGEST_REPLY:
                        abort(502, "The tile server's reply is too large.")
        except (requests.RequestException, ValueError):
            abort(502, "The tile server did not answer.")
        return content


class Inspector(ServerView):
    """Shows the description of any layer on the server, including those that the atlas does not list."""

    def get(self) -> str:
        address = self.layer_address()
        description = self.download(address).decode(errors="replace") if address else ""
        return render_template("inspect.html", address=address, description=description, server=TILE_SERVER)

    def layer_address(self) -> str:
        address = request.args.get("layer", "").strip()[:300]
        if address and not address.startswith(TILE_SERVER):
            abort(400, "Give the address of a layer on the county tile server.")
        return address


class TileImage(ServerView):
    def get(self, zoom: int, x: int, y: int) -> Response:
        layer = request.args.get("layer", "footpaths")
        if layer not in LAYERS or not Tile(zoom, x, y).on_map():
            abort(404)
        name = f"{layer}/{zoom}/{x}/{y}.png"
        cached = current_app.config["TILE_CACHE"] / name
        if not cached.exists():
            self.keep(cached, self.download(f"{TILE_SERVER}/{name}"))
        return Response(cached.read_bytes(), mimetype="image/png", headers={"Cache-Control": "max-age=86400"})

    def keep(self, place: Path, image: bytes) -> None:
        place.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=place.parent, delete=False) as draft:
            draft.write(image)
        Path(draft.name).replace(place)
