"""Drafts, kept as files. An author comes back to one with the ticket that was issued for it."""

from pathlib import Path
from uuid import uuid4

from itsdangerous import BadSignature, Signer


class Drawer:
    def __init__(self, folder: Path, key: str) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.signer = Signer(key, salt="draft")

    def put(self, source: str) -> str:
        name = f"{uuid4()}.xml"
        (self.folder / name).write_bytes(source.encode())
        return self.signer.sign(name).decode()

    def take(self, ticket: str) -> str | None:
        try:
            name = self.signer.unsign(ticket).decode()
            return (self.folder / name).read_bytes().decode()
        except (BadSignature, FileNotFoundError):
            return None
