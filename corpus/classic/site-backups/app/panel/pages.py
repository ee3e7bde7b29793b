from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Reply

from . import disk
from .gate import Screen


class Home(Screen):
    def get(self) -> Reply:
        return render_template("home.html", names=disk.file_names(self.handle))


class Editor(Screen):
    def get(self) -> Reply:
        path = disk.site_file(self.handle, request.args["file"]) or abort(404)
        return render_template("editor.html", name=path.name, text=path.read_text("utf-8"))

    def post(self) -> Reply:
        path = disk.site_file(self.handle, request.args["file"]) or abort(404)
        path.write_text(request.form["text"], "utf-8")
        flash(f"Saved {path.name}.")
        return redirect(url_for("home"))
