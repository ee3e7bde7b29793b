from flask_wtf import FlaskForm
from wtforms import Form, StringField, TextAreaField
from wtforms.validators import DataRequired, Length


class DraftForm(Form):
    """The words of a card, carried in the address until the writer is happy with them."""

    recipient = StringField("To", [DataRequired(), Length(max=40)])
    message = TextAreaField("Your message", [DataRequired(), Length(max=500)])
    sender = StringField("From", [DataRequired(), Length(max=40)])


class SealForm(FlaskForm, DraftForm):
    """The same words, posted to make the card."""
