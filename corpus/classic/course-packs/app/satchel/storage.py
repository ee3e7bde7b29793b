"""Each pack has a folder, which holds the archive as it came and, once unpacked, its contents."""

import io
import os
import shutil
import zipfile
import zlib

from werkzeug.exceptions import UnprocessableEntity

MOST_ENTRIES = 300
MOST_BYTES = 20 << 20
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def inspect(archive: bytes) -> None:
    try:
        entries = zipfile.ZipFile(io.BytesIO(archive)).infolist()
    except UNREADABLE:
        raise UnprocessableEntity("A pack is a ZIP archive.") from None
    if len(entries) > MOST_ENTRIES or sum(entry.file_size for entry in entries) > MOST_BYTES:
        raise UnprocessableEntity("The pack holds too much.")
    for entry in entries:
        if not 0 < len(entry.filename) <= 200 or not entry.filename.isprintable():
            raise UnprocessableEntity("A name in a pack is one line of up to 200 characters.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnprocessableEntity("Use the ordinary ZIP compression.")


class PackStorage:
    def __init__(self, home: str) -> None:
        self._root = os.path.realpath(os.path.join(home, "packs"))

    def _archive(self, number: int) -> str:
        return os.path.join(self._root, str(number), "pack.zip")

    def contents(self, number: int) -> str:
        return os.path.join(self._root, str(number), "contents")

    def keep(self, number: int, archive: bytes) -> None:
        os.makedirs(self.contents(number))
        with open(self._archive(number), "wb") as file:
            file.write(archive)

    def unpack(self, number: int) -> None:
        folder = self.contents(number)
        try:
            with zipfile.ZipFile(self._archive(number)) as archive:
                for entry in archive.infolist():
                    if entry.is_dir():
                        continue
                    target = os.path.join(folder, entry.filename)
                    if not target.startswith(folder + os.sep):
                        raise UnprocessableEntity(f"{entry.filename} does not belong in a pack.")
                    os.makedirs(os.path.dirname(target), exist_ok=True)
                    with archive.open(entry) as source, open(target, "wb") as file:
                        shutil.copyfileobj(source, file)
        except UNREADABLE:
            raise UnprocessableEntity("The archive is damaged or needs a password.") from None

    def names(self, number: int) -> list[str]:
        folder = self.contents(number)
        paths = (os.path.join(parent, name) for parent, _, files in os.walk(folder) for name in files)
        return sorted(os.path.relpath(path, folder) for path in paths)

    def discard(self, number: int) -> None:
        shutil.rmtree(os.path.dirname(self.contents(number)), ignore_errors=True)
