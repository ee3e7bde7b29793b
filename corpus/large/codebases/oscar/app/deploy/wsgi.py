import os

from babel.numbers import format_currency
from django.contrib.auth.password_validation import get_default_password_validators
from django.core.wsgi import get_wsgi_application
from django.template import engines
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deploy.settings")

application = get_wsgi_application()

# Load what each worker would otherwise load during its first request.
engines.all()
get_default_password_validators()
format_currency(0, "GBP", locale="en_GB")
for namespace in ("basket:summary", "catalogue:index", "checkout:index", "customer:summary", "dashboard:index"):
    reverse(namespace)
