from io import BytesIO

from flask import redirect, render_template, request, send_file, url_for
from flask.views import MethodView
from werkzeug.wrappers import Response

from storage import ScoreStore

LAST_BAR = 2000
LONGEST_REMARK = 400


class LibraryView(MethodView):
    init_every_request = False

    def __init__(self, store: ScoreStore) -> None:
        self.store = store


class HealthView(LibraryView):
    def get(self) -> dict[str, int]:
        return {"scores": len(self.store.scores)}


class FoyerView(LibraryView):
    def get(self) -> str:
        return render_template("foyer.html", collections=self.store.collections, total=len(self.store.scores))


class FindView(LibraryView):
    def get(self) -> str:
        phrase = request.args.get("phrase", "").strip()[:80]
        return render_template("scores.html", caption=f"Scores with “{phrase}”", scores=self.store.find(phrase))


class CollectionView(LibraryView):
    def get(self, collection: str) -> str:
        scores = self.store.collected_in(collection)
        caption = self.store.collections[collection]
        return render_template("scores.html", caption=caption, scores=scores, collection=collection)


class BundleView(LibraryView):
    def get(self) -> Response:
        collection = request.args.get("collection", "")
        archive = BytesIO(self.store.pack(collection))
        return send_file(archive, "application/gzip", as_attachment=True, download_name=f"{collection}.tgz")


class ScoreView(LibraryView):
    def get(self, slug: str) -> str:
        return render_template("score.html", score=self.store.score(slug))


class PartView(LibraryView):
    def get(self) -> Response:
        filename, content = self.store.read_part(request.args.get("part", ""))
        return send_file(BytesIO(content), "text/vnd.abc", as_attachment=True, download_name=filename)


class MisprintView(LibraryView):
    def get(self, slug: str) -> str:
        return render_template("misprint.html", score=self.store.score(slug))

    def post(self, slug: str) -> Response | tuple[str, int]:
        score = self.store.score(slug)
        bar = request.form.get("bar", 0, type=int)
        remark = request.form.get("remark", "").strip()
        if not (1 <= bar <= LAST_BAR and 0 < len(remark) <= LONGEST_REMARK):
            problem = f"We need a bar number and a remark of up to {LONGEST_REMARK} characters."
            return render_template("misprint.html", score=score, problem=problem), 422
        return redirect(url_for("report", reference=self.store.file_report(score, bar, remark)))


class ReportView(LibraryView):
    def get(self) -> str:
        reference = request.args.get("reference", "").strip()
        return render_template("report.html", reference=reference, report=self.store.read_report(reference))
