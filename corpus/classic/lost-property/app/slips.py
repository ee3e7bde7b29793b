from flask_wtf import FlaskForm
from wtforms import RadioField, SelectField, StringField, TelField, TextAreaField
from wtforms.validators import DataRequired, Length, Regexp

from register import DEPOTS, KINDS


class FoundSlip(FlaskForm):
    name = StringField("What is it?", [DataRequired(), Length(max=70)])
    kind = SelectField("Kind", choices=KINDS)
    depot = SelectField("Where did you hand it in?", choices=list(DEPOTS.items()))
    description = TextAreaField("Describe it for everyone to read", [DataRequired(), Length(max=1500)])


class ClaimSlip(FlaskForm):
    marks = TextAreaField("Tell our staff something that only the owner would know", [DataRequired(), Length(max=600)])
    telephone = TelField("Telephone", [Regexp(r"\+?[0-9 ]{7,18}\Z", message="Use digits and spaces.")])


class PrintSlip(FlaskForm):
    size = RadioField("Print size", choices=["standard", "large"])
