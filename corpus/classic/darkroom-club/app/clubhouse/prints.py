import shutil
import uuid
from pathlib import Path

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, send_from_directory, url_for
from flask_login import current_user, login_required
from werkzeug import Response
from werkzeug.utils import secure_filename

from .records import PREMISES, Member, Photo

room = Blueprint("prints", __name__)

TRAY = PREMISES / "tray"
TRAY_HOLDS = 24
SIGNATURES = {b"\xff\xd8\xff": "image/jpeg", b"\x89PNG\r\n\x1a\n": "image/png"}


def album_of(member: Member) -> Path:
    return PREMISES / "albums" / str(member.id)


def waiting(token: str) -> Photo:
    return Photo.get_or_none(token=token, member=current_user.id, filed_as="") or abort(404)


def back_to_tray(message: str) -> Response:
    flash(message)
    return redirect(url_for(".tray"))


@room.get("/")
@login_required
def wall() -> str:
    photos = Photo.select().where(Photo.filed_as != "").order_by(Photo.id.desc()).limit(30)
    return render_template("wall.html", heading="Latest on the wall", photos=photos)


@room.get("/albums/<handle>")
@login_required
def album(handle: str) -> str:
    member = Member.get_or_none(handle=handle) or abort(404)
    photos = Photo.select().where(Photo.member == member, Photo.filed_as != "")
    return render_template("wall.html", heading=f"Album of {member.handle}", photos=photos)


@room.get("/photos/<int(max=999999999):number>")
@login_required
def picture(number: int) -> Response:
    photo = Photo.get_or_none(Photo.id == number, Photo.filed_as != "") or abort(404)
    credit = secure_filename(f"{photo.member.handle} {photo.filed_as}")
    return send_from_directory(album_of(photo.member), photo.filed_as, mimetype=photo.media_type, download_name=credit)


@room.get("/tray")
@login_required
def tray() -> str:
    return render_template("tray.html", photos=Photo.filter(member=current_user.id, filed_as=""))


@room.post("/tray")
@login_required
def stage() -> Response:
    scan = request.files["scan"]
    name, content = scan.filename or "", scan.read()
    media_type = next((kind for start, kind in SIGNATURES.items() if content.startswith(start)), None)
    if media_type is None or not name.isprintable() or not 0 < len(name) <= 100:
        return back_to_tray("Choose a JPEG or PNG with a name of up to 100 letters.")
    if Photo.filter(member=current_user.id, filed_as="").count() >= TRAY_HOLDS:
        return back_to_tray("Your tray is full.")
    token = uuid.uuid4().hex
    (TRAY / token).write_bytes(content)
    Photo.create(member=current_user.id, token=token, original_name=name, media_type=media_type)
    return back_to_tray("Only you can see it until you publish it.")


@room.get("/loupe")
@login_required
def loupe() -> Response:
    token = request.args.get("scan", "")
    media_type = waiting(token).media_type
    return send_file(TRAY / token, mimetype=media_type)


@room.post("/tray/<token>/publish")
@login_required
def publish(token: str) -> Response:
    photo = waiting(token)
    folder = album_of(photo.member)
    folder.mkdir(parents=True, exist_ok=True)
    name = photo.original_name
    try:
        if (folder / name).exists():
            return back_to_tray("Your album already has a photo of that name.")
        shutil.move(TRAY / photo.token, folder / name)
    except OSError:
        return back_to_tray("That photo could not be filed.")
    photo.filed_as, photo.caption = name, request.form.get("caption", "").strip()[:200]
    photo.save()
    return redirect(url_for(".album", handle=current_user.handle))


@room.post("/tray/<token>/discard")
@login_required
def discard(token: str) -> Response:
    photo = waiting(token)
    (TRAY / photo.token).unlink(missing_ok=True)
    photo.delete_instance()
    return back_to_tray("Discarded.")
