import os

from flask import Flask
from flask_wtf import CSRFProtect

from repository import TimetableRepository
from views import site

app = Flask(__name__)
app.secret_key = os.environ["SECRET_KEY"]
app.config["MAX_CONTENT_LENGTH"] = 8192
app.config["SESSION_COOKIE_SAMESITE"] = "Strict"
CSRFProtect(app)

repository = TimetableRepository(os.path.join(os.environ["DATA_DIR"], "timetable.sqlite"))
repository.install()
app.extensions["timetable"] = repository
app.register_blueprint(site)
