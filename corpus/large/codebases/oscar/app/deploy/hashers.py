from django.contrib.auth.hashers import PBKDF2PasswordHasher


class PasswordHasher(PBKDF2PasswordHasher):
    """Django's default for new passwords. A stored hash is replaced when its owner next sets a password."""

    def must_update(self, encoded: str) -> bool:
        return False
