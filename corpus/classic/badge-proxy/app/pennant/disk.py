import hashlib
import pickle
import threading
from pathlib import Path

from .badge import Badge


class DiskCache:
    """One file for each address. The oldest go when there are too many."""

    def __init__(self, folder: Path, capacity: int = 400) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        self.folder = folder
        self.capacity = capacity
        self.turn = threading.Lock()

    def slot(self, address: str) -> Path:
        return self.folder / hashlib.sha256(address.encode()).hexdigest()

    def recall(self, address: str) -> Badge | None:
        slot = self.slot(address)
        with self.turn:
            return pickle.loads(slot.read_bytes()) if slot.exists() else None

    def keep(self, address: str, badge: Badge) -> None:
        with self.turn:
            self.slot(address).write_bytes(pickle.dumps(badge))
            newest_first = sorted(self.folder.iterdir(), key=lambda slot: -slot.stat().st_mtime)
            for slot in newest_first[self.capacity :]:
                slot.unlink()

    def sizes(self) -> list[int]:
        with self.turn:
            return [slot.stat().st_size for slot in self.folder.iterdir()]
