"""A Haystack engine that searches the product table itself. The catalogue is too small to need an index."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.utils.tree import Node
from haystack.backends.simple_backend import SimpleEngine, SimpleSearchBackend, SimpleSearchQuery
from haystack.models import SearchResult


def conditions(node: Node) -> Iterator[tuple[str, Any]]:
    for child in node.children:
        yield from conditions(child) if isinstance(child, Node) else [child]


class Backend(SimpleSearchBackend):
    def search(self, query: dict[str, Any], start_offset: int = 0, end_offset: int | None = None, **kwargs: Any) -> Any:
        products = apps.get_model("catalogue", "Product").objects.browsable()
        if "category__in" in query:
            products = products.filter(categories__in=query["category__in"]).distinct()
        for word in str(query.get("content", "")).split()[:10]:
            products = products.filter(title__icontains=word)
        ids = list(products.order_by("title").values_list("pk", flat=True))
        results = [SearchResult("catalogue", "product", pk, 0) for pk in ids[start_offset:end_offset]]
        return {"results": results, "hits": len(ids)}


class Query(SimpleSearchQuery):
    def build_query(self) -> dict[str, Any]:
        return dict(conditions(self.query_filter))


class Engine(SimpleEngine):
    backend = Backend
    query = Query
