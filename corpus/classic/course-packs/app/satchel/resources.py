from dataclasses import asdict, dataclass
from typing import Any

from flask import Flask, Response, abort, request, send_from_directory, url_for

from . import manifest
from .register import DETAILS, Pack, Register
from .staffroom import Staffroom
from .storage import PackStorage, inspect

Document = dict[str, Any]

PACKS_EACH = 25


def short_text(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= 120 or not value.isprintable():
        abort(400, "Each field is one line of 1 to 120 characters.")
    return value


def text_fields() -> dict[str, str]:
    request.max_content_length = 800
    body = request.get_json()
    if not isinstance(body, dict) or not body:
        abort(400, "Send a JSON object with at least one field.")
    return {name: short_text(value) for name, value in body.items()}


@dataclass
class Resources:
    staffroom: Staffroom
    register: Register
    storage: PackStorage

    def _own(self, number: int) -> Pack:
        return self.register.get(self.staffroom.caller(), number)

    def _described(self, pack: Pack) -> Document:
        links = {view: url_for(view, number=pack.number) for view in ("show", "unpack", "outline")}
        files = {name: url_for("download", number=pack.number, name=name) for name in self.storage.names(pack.number)}
        return {**asdict(pack), "links": links, "files": files}

    def index(self) -> Document:
        return {
            "passes": {"href": url_for("sign_in"), "post": {"json": ["teacher", "password"]}},
            "packs": {"href": url_for("listing"), "post": {"multipart": ["title", "archive"]}},
            "pack": {"href": url_for("listing") + "/{number}", "patch": sorted(DETAILS), "post": ["unpack"]},
        }

    def sign_in(self) -> tuple[Document, int]:
        fields = text_fields()
        return {"pass": self.staffroom.issue_pass(fields.get("teacher", ""), fields.get("password", ""))}, 201

    def listing(self) -> Document:
        return {"packs": [self._described(pack) for pack in self.register.of_teacher(self.staffroom.caller())]}

    def upload(self) -> tuple[Document, int]:
        teacher = self.staffroom.caller()
        if len(self.register.of_teacher(teacher)) >= PACKS_EACH:
            abort(409, "Delete an old pack first.")
        title, archive = short_text(request.form.get("title")), request.files["archive"].read()
        inspect(archive)
        number = self.register.enter(teacher, title)
        self.storage.keep(number, archive)
        return self.show(number), 201

    def show(self, number: int) -> Document:
        return self._described(self._own(number))

    def edit(self, number: int) -> Document:
        pack, changes = self._own(number), text_fields()
        if changes.keys() - DETAILS:
            abort(400, "A pack has a title, a subject and a term.")
        self.register.amend(pack, changes)
        return self.show(number)

    def delete(self, number: int) -> tuple[str, int]:
        self.register.remove(self._own(number))
        self.storage.discard(number)
        return "", 204

    def unpack(self, number: int) -> Document:
        pack = self._own(number)
        self.storage.unpack(pack.number)
        return self._described(pack)

    def outline(self, number: int) -> Document:
        return {"lessons": manifest.lesson_titles(self.storage.contents(self._own(number).number))}

    def download(self, number: int, name: str) -> Response:
        folder = self.storage.contents(self._own(number).number)
        return send_from_directory(folder, name, as_attachment=True, mimetype="application/octet-stream")


def mount(api: Flask, resources: Resources) -> None:
    api.get("/")(resources.index)
    api.get("/health", endpoint="up")(lambda: {"up": True})
    api.post("/v1/passes")(resources.sign_in)
    api.get("/v1/packs")(resources.listing)
    api.post("/v1/packs")(resources.upload)
    api.get("/v1/packs/<int:number>")(resources.show)
    api.patch("/v1/packs/<int:number>")(resources.edit)
    api.delete("/v1/packs/<int:number>")(resources.delete)
    api.post("/v1/packs/<int:number>/unpack")(resources.unpack)
    api.get("/v1/packs/<int:number>/outline")(resources.outline)
    api.get("/v1/packs/<int:number>/files/<path:name>")(resources.download)
