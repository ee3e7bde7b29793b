from dataclasses import dataclass

from flask import Response, abort, render_template, request, url_for

from . import upstream
from .disk import DiskCache
from .services import SERVICES, listed


@dataclass
class Relay:
    cache: DiskCache

    def welcome(self) -> str:
        return render_template("welcome.html", services=SERVICES)

    def service(self, name: str) -> str:
        return render_template("service.html", service=SERVICES.get(name) or abort(404))

    def image(self) -> Response:
        address = request.args.get("url", "")
        badge = self.cache.recall(address)
        if badge is None or not badge.seconds_left():
            badge = upstream.retrieve(address)
            self.cache.keep(address, badge)
        response = Response(badge.body, mimetype=badge.kind)
        response.cache_control.max_age = badge.seconds_left()
        response.headers["Content-Security-Policy"] = "default-src 'none'; sandbox"
        return response

    def markdown(self) -> str:
        address = listed(request.args.get("url", ""))
        label = "".join(sign for sign in request.args.get("label", "")[:40] if sign.isalnum() or sign == " ")
        link = url_for("image", url=address)
        return render_template("markdown.html", address=address, label=label or "badge", link=link)

    def details(self) -> str:
        address = listed(request.args.get("url", ""))
        return render_template("details.html", address=address, badge=self.cache.recall(address))

    def usage(self) -> dict[str, int]:
        sizes = self.cache.sizes()
        return {"badges": len(sizes), "bytes": sum(sizes), "capacity": self.cache.capacity}

    def heartbeat(self) -> Response:
        return Response("up\n", mimetype="text/plain")
