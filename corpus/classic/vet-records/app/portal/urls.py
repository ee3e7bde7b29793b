from flask.views import MethodView

from .views import account, records, status

PET = "/pets/<int(max=999999):pet_id>"
VISIT = PET + "/visits/<int(max=999999):visit_id>"

ROUTES: list[tuple[str, str, type[MethodView]]] = [
    ("/", "pets", records.PetList),
    (PET, "pet", records.PetHistory),
    (VISIT, "visit", records.VisitPage),
    (VISIT + "/download", "visit_download", records.VisitDownload),
    ("/prescriptions/<int(max=999999):prescription_id>", "prescription", records.PrescriptionPage),
    ("/contact-details", "contact", account.ContactDetails),
    ("/sign-in", "sign_in", account.SignIn),
    ("/sign-out", "sign_out", account.SignOut),
    ("/health", "health", status.Health),
]
