import os

from django.core.wsgi import get_wsgi_application
from django.template import engines
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "deploy.settings")

application = get_wsgi_application()

# Load the views, the URL tables and the tag libraries before the workers are forked.
reverse("v1-projects:api-root")
engines.all()
