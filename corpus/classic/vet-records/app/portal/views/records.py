from io import BytesIO

from flask import flash, redirect, render_template, send_file, url_for
from flask_login import current_user
from sqlalchemy import select
from werkzeug.wrappers import Response

from ..models import Pet, Prescription, Visit, db
from .base import ClientView


class PetList(ClientView):
    def get(self) -> str:
        pets = db.session.scalars(select(Pet).filter_by(client_number=current_user.client_number).order_by(Pet.name))
        return render_template("pets.html", pets=pets)


class PetHistory(ClientView):
    def get(self, pet_id: int) -> str:
        return render_template("history.html", pet=self.own_pet(pet_id))


class VisitView(ClientView):
    def look_up(self, pet_id: int, visit_id: int) -> tuple[Pet, Visit]:
        pet = self.own_pet(pet_id)
        visit = db.first_or_404(select(Visit).filter_by(id=visit_id))
        return pet, visit


class VisitPage(VisitView):
    def get(self, pet_id: int, visit_id: int) -> str:
        pet, visit = self.look_up(pet_id, visit_id)
        return render_template("visit.html", pet=pet, visit=visit)


class VisitDownload(VisitView):
    def get(self, pet_id: int, visit_id: int) -> Response:
        pet, visit = self.look_up(pet_id, visit_id)
        text = f"Alderbrook Vets\n{pet.name}, seen on {visit.seen_on}\n{visit.reason}\n\n{visit.notes}\n"
        return send_file(BytesIO(text.encode()), "text/plain", as_attachment=True, download_name="visit-notes.txt")


class PrescriptionPage(ClientView):
    def look_up(self, prescription_id: int) -> tuple[Pet, Prescription]:
        prescription = db.first_or_404(select(Prescription).filter_by(id=prescription_id))
        pet = self.own_pet(prescription.pet_id)
        return pet, prescription

    def get(self, prescription_id: int) -> str:
        pet, prescription = self.look_up(prescription_id)
        return render_template("prescription.html", pet=pet, prescription=prescription)

    def post(self, prescription_id: int) -> Response:
        pet, prescription = self.look_up(prescription_id)
        prescription.repeat_requested = True
        db.session.commit()
        flash(f"{pet.name}'s repeat will be ready in two working days.")
        return redirect(url_for("pet", pet_id=pet.id))
