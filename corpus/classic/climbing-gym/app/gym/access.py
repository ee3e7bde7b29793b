import hashlib
import secrets
import time

from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized
from werkzeug.security import check_password_hash, generate_password_hash

from .tables import Member, Token

LIFETIME = 12 * 3600
CHALLENGE = WWWAuthenticate("bearer")
NOBODYS_HASH = generate_password_hash(secrets.token_hex())


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_token(email: str, password: str) -> str:
    member = Member.get_or_none(Member.email == email.lower())
    matches = check_password_hash(member.password_hash if member else NOBODYS_HASH, password)
    if member is None or not matches:
        raise Unauthorized("The email and password do not match.", www_authenticate=CHALLENGE)
    token = secrets.token_urlsafe(32)
    Token.create(digest=digest_of(token), member=member, expires=time.time() + LIFETIME)
    return token


def presented_token() -> Token:
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    token = Token.get_or_none(Token.digest == digest_of(value), Token.expires > time.time())
    if scheme.lower() != "bearer" or token is None:
        raise Unauthorized("Get a token from POST /tokens.", www_authenticate=CHALLENGE)
    return token


def caller() -> Member:
    return presented_token().member
