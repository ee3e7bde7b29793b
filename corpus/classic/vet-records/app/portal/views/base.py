from flask import abort
from flask.views import MethodView
from flask_login import current_user, login_required

from ..models import Pet, db


class ClientView(MethodView):
    decorators = [login_required]

    def own_pet(self, pet_id: int) -> Pet:
        pet = db.session.get(Pet, pet_id)
        if pet is None or pet.client_number != current_user.client_number:
            abort(404)
        return pet
