from typing import Any

from flask import abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply
from flask.views import MethodView
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError

from . import desktop, longhand
from .chart import ChartError
from .drawer import Drawer


class Screen(MethodView):
    def __init__(self, drawer: Drawer) -> None:
        self.drawer = drawer

    def dispatch_request(self, **segments: Any) -> Reply:
        try:
            if request.method == "POST":
                validate_csrf(request.form.get("csrf_token"))
            return super().dispatch_request(**segments)
        except (ChartError, ValidationError) as snag:
            return render_template("snag.html", snag=snag), 400


class Pulse(Screen):
    def get(self) -> Reply:
        return {"drawer": self.drawer.folder.is_dir()}


class Gallery(Screen):
    def get(self) -> Reply:
        return render_template("gallery.html", titles=self.drawer.titles())


class Grid(Screen):
    def get(self, code: str) -> Reply:
        return render_template("grid.html", code=code, chart=self.drawer.take_out(code) or abort(404))


class Written(Screen):
    def get(self, code: str) -> Reply:
        return render_template("written.html", chart=self.drawer.take_out(code) or abort(404))


class Download(Screen):
    def get(self, code: str) -> Reply:
        chart = self.drawer.take_out(code) or abort(404)
        return send_file(desktop.encode(chart), "application/octet-stream", True, "colourwork.chart")


class Upload(Screen):
    def get(self) -> Reply:
        return render_template("share.html")

    def post(self) -> Reply:
        chart = desktop.decode(request.files["chart"].read())
        return redirect(url_for("grid", code=self.drawer.put_away(chart)))


class Compose(Screen):
    def get(self) -> Reply:
        model = self.drawer.take_out(request.args.get("after", "peerie")) or abort(404)
        return render_template("share.html", outline=longhand.spell_out(model))

    def post(self) -> Reply:
        chart = longhand.take_down(request.form["outline"])
        return redirect(url_for("grid", code=self.drawer.put_away(chart)))
