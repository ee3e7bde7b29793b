from flask import abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue as Reply

from . import disk
from .gate import Screen
from .records import Backup

ALLOWANCE = 30
DROPPED = str.maketrans("", "", ";&|\0")


class Plans(Screen):
    def get(self) -> Reply:
        return render_template("plans.html", backups=self.records.backups(self.handle).values())

    def post(self) -> Reply:
        name = request.form["name"].translate(DROPPED).strip()
        if not 0 < len(name) <= 80:
            flash("A backup needs a name of up to 80 characters.")
        elif len(self.records.backups(self.handle)) >= ALLOWANCE:
            flash("You have used your allowance. Run one of your backups again instead.")
        else:
            return redirect(url_for("plan", number=self.records.plan(self.handle, name)))
        return redirect(url_for("plans"))


class BackupScreen(Screen):
    def chosen(self, number: int, *, made: bool = False) -> Backup:
        backup = self.records.backups(self.handle).get(number) or abort(404)
        if made and backup.state != "made":
            abort(409, "Run this backup first.")
        return backup


class Plan(BackupScreen):
    def get(self, number: int) -> Reply:
        name = request.args.get("file", "")
        backup = self.chosen(number, made=bool(name))
        lines = disk.first_lines(backup, name) if name else ""
        return render_template("plan.html", backup=backup, names=disk.file_names(self.handle), lines=lines)


class Run(BackupScreen):
    def post(self, number: int) -> Reply:
        backup = self.chosen(number)
        self.records.mark(backup, "made" if disk.pack(backup) else "failed")
        return redirect(url_for("plan", number=number))


class Restore(BackupScreen):
    def post(self, number: int) -> Reply:
        disk.unpack(self.chosen(number, made=True))
        flash("Your site is back as it was.")
        return redirect(url_for("home"))


class Archive(BackupScreen):
    def get(self, number: int) -> Reply:
        return send_file(disk.archive_of(self.chosen(number, made=True)), "application/gzip", as_attachment=True)
