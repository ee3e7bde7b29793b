"""Runs Wapiti on one task, logged in from its auth.json: wapiti_scan.py AUTH URL [Wapiti's arguments]."""

import json
import runpy
import sys
import types
import urllib.request
from pathlib import Path
from typing import Any


def login_arguments(auth: dict[str, Any], url: str) -> list[str]:
    login = auth["login"]
    if not login:
        return []
    address, name, password = url + login["path"], auth["accounts"][0]["username"], auth["accounts"][0]["password"]
    if login["kind"] == "form":
        return ["--form-url", address, "--form-user", name, "--form-password", password]
    # Wapiti has no login that keeps a token from a JSON reply, so it gets the outcome as a header.
    body = json.dumps({login["username_field"]: name, login["password_field"]: password}).encode()
    with urllib.request.urlopen(urllib.request.Request(address, body, {"Content-Type": "application/json"})) as reply:
        if login.get("token_field"):
            return ["--header", f"Authorization: Bearer {json.load(reply)[login['token_field']]}"]
        cookies = reply.headers.get_all("Set-Cookie", [])
    return ["--cookie-value", "; ".join(cookie.partition(";")[0] for cookie in cookies)]


def main() -> None:
    auth, url, *arguments = sys.argv[1:]
    try:
        arguments += login_arguments(json.loads(Path(auth).read_text()), url)
    except OSError as error:
        print(f"cannot log in: {error}", file=sys.stderr)
    # Wapiti's Flash parser has no wheel, and proofmark builds nothing from source. No app serves Flash.
    sys.modules["yaswfp"] = types.ModuleType("yaswfp")
    sys.modules["yaswfp"].__dict__["swfparser"] = None
    sys.argv = ["wapiti", "--url", f"{url}/", *arguments]
    runpy.run_path("/opt/packages/bin/wapiti", run_name="__main__")


if __name__ == "__main__":
    main()
