"""The customers' folders, and the archives made from them."""

import os
import shutil
import subprocess
from pathlib import Path
from shlex import quote

from .records import Backup

ROOT = Path(os.environ["DATA_DIR"]).resolve()
SITES = ROOT / "sites"
VAULT = ROOT / "vault"


def lay_out() -> None:
    VAULT.mkdir(exist_ok=True)
    for source in Path(__file__).with_name("starter").glob("*/*"):
        target = SITES / source.parent.name / source.name
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.exists():
            shutil.copyfile(source, target)


def file_names(handle: str) -> list[str]:
    return sorted(os.listdir(SITES / handle))


def site_file(handle: str, name: str) -> Path | None:
    if not name.isprintable():
        return None
    path = os.path.realpath(os.path.join(SITES, handle, name))
    return Path(path) if Path(path).parent == SITES / handle and os.path.isfile(path) else None


def archive_of(backup: Backup) -> str:
    return str(VAULT / f"{backup.number}.tar.gz")


def pack(backup: Backup) -> bool:
    archive, site = quote(archive_of(backup)), quote(str(SITES / backup.handle))
    status = os.system(f'tar --format=pax --label="{backup.name}" -czf {archive} -C {site} . >/dev/null 2>&1')
    return status == 0


def unpack(backup: Backup) -> None:
    shutil.unpack_archive(archive_of(backup), SITES / backup.handle, filter="data")


def first_lines(backup: Backup, name: str) -> str:
    member = "./" + name[:100].replace("\0", "")
    pipeline = f"tar -xzOf {quote(archive_of(backup))} {quote(member)} | head -n 40"
    return subprocess.run(pipeline, shell=True, capture_output=True).stdout.decode(errors="replace")
