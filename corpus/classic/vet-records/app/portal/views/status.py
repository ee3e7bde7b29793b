from flask.views import MethodView
from sqlalchemy import select

from ..models import db


class Health(MethodView):
    def get(self) -> dict[str, bool]:
        return {"database": db.session.scalar(select(1)) == 1}
