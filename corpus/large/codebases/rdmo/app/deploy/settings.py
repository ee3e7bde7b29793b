"""Settings of the university's RDMO site. They start from RDMO's defaults."""

import os
from pathlib import Path

from rdmo.core import settings as defaults

globals().update({name: value for name, value in vars(defaults).items() if name.isupper()})

DATA_DIR = Path(os.environ["DATA_DIR"])
SECRET_KEY = os.environ["SECRET_KEY"]
DEBUG = False

# The front proxy terminates TLS and only passes on requests for this site.
ALLOWED_HOSTS = ["*"]

ROOT_URLCONF = "deploy.urls"
WSGI_APPLICATION = "deploy.wsgi.application"
MIDDLEWARE = [defaults.MIDDLEWARE[0], "whitenoise.middleware.WhiteNoiseMiddleware", *defaults.MIDDLEWARE[1:]]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "deploy.context.exported_settings",
            ],
        },
    },
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "rdmo.sqlite3",
        "OPTIONS": {"timeout": 20, "transaction_mode": "IMMEDIATE"},
    },
}

PASSWORD_HASHERS = ["deploy.hashers.DirectoryPasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

MEDIA_ROOT = DATA_DIR / "media"

# Static files are served from the apps. STATIC_ROOT holds only the bundles that `compress` builds at installation.
STATIC_ROOT = DATA_DIR / "static"
COMPRESS_OFFLINE = True
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = True

# The host's mail agent picks up the messages in this folder.
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_FILE_PATH = DATA_DIR / "outbox"
DEFAULT_FROM_EMAIL = "research-data@example.org"

LANGUAGES = [("en", "English")]
DEFAULT_URI_PREFIX = "https://rdmo.example.org/terms"
EXPORT_FORMATS = [("html", "HTML"), ("markdown", "Markdown"), ("mediawiki", "MediaWiki")]
GROUPS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "ERROR"},
}
