"""Spoke & Sprocket's stock finder: which shop has the part today."""

from flask import Flask

from .headoffice import stock_up
from .storefront import front

finder = Flask(__name__)
finder.register_blueprint(front)
stock_up()
