from django.contrib.auth.hashers import PBKDF2PasswordHasher


class DirectoryPasswordHasher(PBKDF2PasswordHasher):
    """Leaves stored hashes as they are, because the university's directory supplies and renews them."""

    def must_update(self, encoded: str) -> bool:
        return False
