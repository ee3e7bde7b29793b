from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.static import serve
from wagtail.models import Page


def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", content_type="text/plain")


def search(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("query", "").strip()[:100]
    results = Page.objects.live().public().search(query)[:20] if query else []
    return render(request, "museum/search.html", {"query": query, "results": results})


def picture(request: HttpRequest, folder: str, name: str) -> HttpResponseBase:
    """Serves renditions and avatars. Documents go through Wagtail's own view."""
    response = serve(request, name, document_root=settings.MEDIA_ROOT / folder)
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return response
