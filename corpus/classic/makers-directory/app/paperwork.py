from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField, PasswordField, StringField, TextAreaField, ValidationError
from wtforms.validators import DataRequired, Length, NumberRange, Optional


def trimmed(value: str | None) -> str:
    return (value or "").strip()


class EnterForm(FlaskForm):
    handle = StringField("Handle", [DataRequired(), Length(max=40)], filters=[trimmed])
    passphrase = PasswordField("Passphrase", [DataRequired(), Length(max=200)])


class EntryForm(FlaskForm):
    studio = StringField("Studio name", [Length(min=2, max=80)], filters=[trimmed])
    village = StringField("Village", [Length(min=2, max=60)], filters=[trimmed])
    story = TextAreaField("About your work", [Length(max=1500)], filters=[trimmed])
    website = StringField("Website", [Optional(), Length(max=200)], filters=[trimmed])

    def validate_website(self, field: StringField) -> None:
        if field.data.startswith("javascript:"):
            raise ValidationError("Give the full address of a web page.")


class PieceForm(FlaskForm):
    caption = StringField("Piece", [Length(min=2, max=100)], filters=[trimmed])
    pounds = IntegerField("Price in pounds", [NumberRange(min=1, max=50_000)])
    on_show = BooleanField("Show in the directory")
