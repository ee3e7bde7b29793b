"""Writes NAME.hashes.txt beside each list of pinned Python packages: hash_pins.py [RECIPE or REQUIREMENTS]...

Without arguments, it does so for all of the project's lists. It needs the packages uv and tomli.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import tomli

ROOT = Path(__file__).resolve().parent.parent
PROJECT_LISTS = ["corpus/runtimes/python.txt", "recipes/*.toml", "scripts/*-requirements.txt"]
PYTHONS = [f"3.{minor}" for minor in range(10, 16)]
SUPPORTED_PLATFORM = re.compile(r"any|(many|musl)?linux\w*_(x86_64|aarch64)|macosx\w*_(x86_64|arm64|intel|universal2?)")


def pins_in(path: Path) -> list[str]:
    if path.suffix == ".toml":
        return list(tomli.loads(path.read_text()).get("install", {}).get("pip", []))
    return [pin for line in path.read_text().splitlines() if (pin := line.partition("#")[0].strip())]


def wheels_by_package(pins: list[str]) -> dict[str, list[dict[str, Any]]]:
    """For the oldest Python that all of the pins accept, and every later one."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--no-deps", "--universal"]
    command += ["--only-binary", ":all:", "--format", "pylock.toml", "--python-version"]
    for python in PYTHONS:
        done = subprocess.run([*command, python], input="\n".join(pins), capture_output=True, text=True)
        if done.returncode == 0:
            return {package["name"]: package["wheels"] for package in tomli.loads(done.stdout)["packages"]}
        if "No solution found" not in done.stderr:
            break
    sys.exit(done.stderr)


def is_supported(wheel: dict[str, Any]) -> bool:
    platforms = (wheel.get("url") or wheel["path"]).removesuffix(".whl").rpartition("-")[2]
    return any(map(SUPPORTED_PLATFORM.fullmatch, platforms.split(".")))


def write_hashes(path: Path) -> None:
    pins = pins_in(path)
    if not pins:
        return
    wheels, entries = wheels_by_package(pins), [f"# Written by scripts/hash_pins.py from {path.name}."]
    for pin in pins:
        name = re.sub(r"[-_.]+", "-", re.split(r"[\s=\[]", pin)[0]).lower()
        hashes = sorted(wheel["hashes"]["sha256"] for wheel in wheels[name] if is_supported(wheel))
        if not hashes:
            sys.exit(f"{path}: {pin} has no wheel for Linux or macOS")
        entries.append(" \\\n  --hash=sha256:".join([pin, *hashes]))
    path.with_suffix(".hashes.txt").write_text("\n".join(entries) + "\n")


def main() -> None:
    named = [Path(argument) for argument in sys.argv[1:]]
    for path in named or [path for pattern in PROJECT_LISTS for path in ROOT.glob(pattern)]:
        write_hashes(path)


if __name__ == "__main__":
    main()
