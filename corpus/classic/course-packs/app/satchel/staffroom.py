from configparser import ConfigParser
from pathlib import Path

from flask import request
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug.exceptions import Unauthorized
from werkzeug.security import check_password_hash

SCHOOL_DAY = 8 * 3600


class Staffroom:
    def __init__(self, key: str) -> None:
        staff = ConfigParser(interpolation=None)
        staff.read(Path(__file__).with_name("staff.ini"))
        self._hashes = dict(staff["teachers"])
        self._passes = URLSafeTimedSerializer(key, salt="staff pass")

    def issue_pass(self, teacher: str, password: str) -> str:
        if teacher not in self._hashes or not check_password_hash(self._hashes[teacher], password):
            raise Unauthorized("Wrong teacher or password.")
        return self._passes.dumps(teacher)

    def caller(self) -> str:
        try:
            return self._passes.loads(request.headers.get("Authorization", "").removeprefix("Bearer "), SCHOOL_DAY)
        except BadData:
            raise Unauthorized("Send a current pass as a bearer token.") from None
