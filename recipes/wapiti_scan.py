"""Runs Wapiti on one task, logged in from its auth.json: wapiti_scan.py AUTH URL [Wapiti's arguments]."""

import json
import runpy
import sys
import types
from pathlib import Path
from typing import Any

import bs4
import httpx

COOKIES = Path("/tmp/cookies.json")
LASTING = {"expires": None, "secure": False, "port": None, "version": 0}


def login_arguments(auth: dict[str, Any], url: str) -> list[str]:
    """Wapiti's own login guesses at a form's fields and knows no tokens, so it gets the outcome of the declared one."""
    login = auth["login"]
    if not login:
        return []
    account = auth["accounts"][0]
    fields = {login["username_field"]: account["username"], login["password_field"]: account["password"]}
    with httpx.Client(base_url=url) as client:
        if login["kind"] == "form":
            inputs = bs4.BeautifulSoup(client.get(login["path"]).text, "html.parser").select("input[type=hidden][name]")
            client.post(login["path"], data={**{tag["name"]: tag.get("value", "") for tag in inputs}, **fields})
        elif (reply := client.post(login["path"], json=fields)).is_success and login.get("token_field"):
            return ["--header", f"Authorization: Bearer {reply.json()[login['token_field']]}"]
        jar = {name: {**LASTING, "value": value} for name, value in client.cookies.items()}
    COOKIES.write_text(json.dumps({httpx.URL(url).host: {"/": jar}}))
    return ["--cookie", str(COOKIES)]


def main() -> None:
    auth, url, *arguments = sys.argv[1:]
    arguments += login_arguments(json.loads(Path(auth).read_text()), url)
    # Wapiti's Flash parser has no wheel, and proofmark builds nothing from source. No app serves Flash.
    sys.modules["yaswfp"] = types.ModuleType("yaswfp")
    sys.modules["yaswfp"].__dict__["swfparser"] = None
    sys.argv = ["wapiti", "--url", f"{url}/", *arguments]
    runpy.run_path("/opt/packages/bin/wapiti", run_name="__main__")


if __name__ == "__main__":
    main()
