import os

from flask import session
from wtforms import Form, RadioField, TextAreaField
from wtforms.csrf.session import SessionCSRF
from wtforms.validators import InputRequired


class Card(Form):
    class Meta:
        csrf = True
        csrf_class = SessionCSRF
        csrf_secret = os.environ["SECRET_KEY"].encode()
        csrf_context = session


class VerdictCard(Card):
    answer = RadioField(choices=["clear", "too hard", "too short"])


class RecordCard(Card):
    record = TextAreaField("Catalogue record, as XML", [InputRequired()])
