from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from rdmo.core import views


def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("", views.home, name="home"),
    path("health", health),
    path("about/", views.about, name="about"),
    path("api/", views.api, name="api"),
    path("", include("rdmo.core.urls")),
    path("api/v1/", include("rdmo.core.urls.v1")),
    path("admin/", admin.site.urls),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.internal_server_error
