import os

from django.contrib.auth.hashers import PBKDF2PasswordHasher


class PasswordHasher(PBKDF2PasswordHasher):
    """Django's hasher, with a cost that can be tuned to the host."""

    iterations = int(os.environ.get("PASSWORD_ITERATIONS", PBKDF2PasswordHasher.iterations))
