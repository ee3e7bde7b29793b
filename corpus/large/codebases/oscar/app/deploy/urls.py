from django.apps import apps
from django.conf import settings
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path
from django.views.static import serve


def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("health", health),
    path("sign-in/", LoginView.as_view(template_name="sign_in.html")),
    re_path(
        r"^media/(?P<path>(?:[\w-]+/)*[\w-][\w.-]*\.(?:jpe?g|png|gif|webp))$",
        serve,
        {"document_root": settings.MEDIA_ROOT},
    ),
    path("", include(apps.get_app_config("oscar").urls[0])),
]

handler403 = "oscar.views.handler403"
handler404 = "oscar.views.handler404"
