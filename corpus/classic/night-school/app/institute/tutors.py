"""The staff room. Tutors cover for one another, so each of them works with every class."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from werkzeug import Response

from .rolls import Course, Enrolment, Person

RESULTS = ("attending", "passed", "referred")

section = Blueprint("tutors", __name__)


@section.get("/tutor")
def desk() -> str:
    who = request.args.get("who", "").strip()[:40]
    found = Person.select().where(Person.handle.contains(who), ~Person.is_tutor) if who else []
    return render_template("staff/desk.html", courses=Course.select(), found=found)


@section.route("/tutor/courses/<int(max=99999):number>", methods=("GET", "POST"))
def arrangements(number: int) -> str:
    course = Course.get_or_none(Course.id == number) or abort(404)
    if request.method == "POST":
        course.notice = request.form.get("notice", "").strip()[:300]
        course.places = min(40, max(1, request.form.get("places", course.places, type=int)))
        course.save()
        flash("Saved.")
    return render_template("staff/arrangements.html", course=course)


@section.get("/courses/<int(max=99999):number>/register")
def register(number: int) -> str:
    course = Course.get_or_none(Course.id == number) or abort(404)
    enrolments = Enrolment.select().where(Enrolment.course == course)
    return render_template("staff/register.html", course=course, enrolments=enrolments, results=RESULTS)


@section.post("/enrolments/<int(max=99999):number>/result")
def record_result(number: int) -> Response:
    enrolment = Enrolment.get_or_none(Enrolment.id == number) or abort(404)
    if request.form.get("result") not in RESULTS:
        abort(400)
    enrolment.result = request.form["result"]
    enrolment.save()
    return redirect(url_for(".register", number=enrolment.course.id))
