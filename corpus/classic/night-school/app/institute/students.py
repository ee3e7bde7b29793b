from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_login import current_user
from werkzeug import Response

from .rolls import Course, Enrolment, db, vacancies

section = Blueprint("students", __name__)


@section.get("/")
def prospectus() -> str:
    return render_template("front/prospectus.html", courses=vacancies(request.args.get("evening", "")))


@section.get("/my-classes")
def my_classes() -> str:
    mine = Enrolment.select().where(Enrolment.student == current_user.id)
    return render_template("front/classes.html", enrolments=mine)


@section.post("/courses/<int(max=99999):number>/enrol")
def enrol(number: int) -> Response:
    with db.atomic("IMMEDIATE"):
        course = Course.get_or_none(Course.id == number) or abort(404)
        if Enrolment.select().where(Enrolment.course == course).count() < course.places:
            Enrolment.get_or_create(student=current_user.id, course=course)
        else:
            flash("That class is full.")
    return redirect(url_for(".my_classes"))
