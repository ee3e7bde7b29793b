from django.urls import include, path, re_path
from wagtail import urls as wagtail_urls
from wagtail.admin import urls as admin_urls
from wagtail.api.v2.router import WagtailAPIRouter
from wagtail.api.v2.views import PagesAPIViewSet
from wagtail.contrib.sitemaps.views import sitemap
from wagtail.documents import urls as document_urls
from wagtail.documents.api.v2.views import DocumentsAPIViewSet
from wagtail.images.api.v2.views import ImagesAPIViewSet

from deploy.museum import views

api = WagtailAPIRouter("wagtailapi")
api.register_endpoint("pages", PagesAPIViewSet)
api.register_endpoint("images", ImagesAPIViewSet)
api.register_endpoint("documents", DocumentsAPIViewSet)

urlpatterns = [
    path("health", views.health),
    path("admin/", include(admin_urls)),
    path("api/v2/", api.urls),
    path("documents/", include(document_urls)),
    path("search/", views.search, name="search"),
    path("sitemap.xml", sitemap),
    re_path(r"^media/(?P<folder>images|avatar_images)/(?P<name>[^/]+)$", views.picture),
    path("", include(wagtail_urls)),
]
