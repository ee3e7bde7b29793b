"""Visit Saltmere: the tourist office's guide, in English, French and German."""

from flask import Flask

from guide import gazetteer, language, maps, tour

site = Flask(__name__, template_folder="pages", static_folder=None)
site.add_url_rule("/health", "health", lambda: "open\n")
language.attach(site)
site.register_blueprint(tour.tour)
site.register_blueprint(maps.maps, url_prefix="/map")
gazetteer.publish()
