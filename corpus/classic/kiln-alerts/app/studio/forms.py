from flask_wtf import FlaskForm
from wtforms import IntegerField, PasswordField, SelectField, StringField, TextAreaField, URLField
from wtforms.validators import InputRequired, Length, NumberRange, Regexp

KILNS = ("Top loader", "Gas kiln", "Raku drum")
WEB_ADDRESS = r"https?://[A-Za-z0-9.-]+(:[0-9]{1,5})?(/[!-~]*)?\Z"


class DoorForm(FlaskForm):
    handle = StringField("Handle", [InputRequired(), Length(max=40)])
    passphrase = PasswordField("Passphrase", [InputRequired(), Length(max=200)])


class FiringForm(FlaskForm):
    kiln = SelectField("Kiln", choices=KILNS)
    peak = IntegerField("Peak in degrees Celsius", [InputRequired(), NumberRange(500, 1400)])
    notes = TextAreaField("Notes (Markdown)", [Length(max=250)])


class AlertForm(FlaskForm):
    kiln = SelectField("Kiln", choices=KILNS)
    address = URLField("Address to call", [Length(max=300), Regexp(WEB_ADDRESS, message="Give a full web address.")])
