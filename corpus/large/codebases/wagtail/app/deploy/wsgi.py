import os

from django.core.wsgi import get_wsgi_application
from django.template import engines
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deploy.settings")

application = get_wsgi_application()

# Load the URL tables and the tag libraries before workers are forked.
reverse("wagtailadmin_pages:edit", args=[1])
engines.all()
