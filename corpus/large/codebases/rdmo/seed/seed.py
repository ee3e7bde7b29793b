"""Creates the site's database: a questionnaire, six users and their projects. Cases rely on the ids."""

import os
import sys
from typing import Any

import django

sys.path.insert(0, os.getcwd())
os.environ["DJANGO_SETTINGS_MODULE"] = "deploy.settings"

PREFIX = "https://rdmo.example.org/terms"

USERS = [
    (1, "admin", "Site", "Administrator", None),
    (2, "helene", "Helene", "Brandt", "quartz-meadow-lantern-58"),
    (3, "mara", "Mara", "Lindqvist", "tidal-basalt-heron-31"),
    (4, "jonas", "Jonas", "Okafor", "linden-archive-copper-74"),
    (5, "tobias", "Tobias", "Reuter", None),
    (6, "yuki", "Yuki", "Hayashi", None),
]

# id, parent, key
ATTRIBUTES = [
    (1, None, "project"),
    (2, 1, "summary"),
    (3, 1, "partner"),
    (4, 1, "end"),
    (5, 1, "dataset"),
    (6, 5, "id"),
    (7, 5, "description"),
    (8, 5, "repository"),
    (9, 5, "personal_data"),
    (10, 5, "consent_form"),
    (11, 1, "subject"),
    (12, 1, "reuse"),
    (13, 5, "files"),
]

# The id of a question is that of its attribute: attribute, page, widget, type of value, text
QUESTIONS = [
    (2, 1, "textarea", "text", "What is the project about?"),
    (3, 1, "text", "text", "Which partners take part?"),
    (4, 1, "date", "datetime", "When does the project end?"),
    (11, 1, "text", "text", "Which subject does the project belong to?"),
    (12, 1, "select_creatable", "text", "Which existing dataset does the project reuse?"),
    (7, 2, "textarea", "text", "What kind of dataset is it?"),
    (13, 2, "text", "integer", "How many files will it have?"),
    (8, 2, "text", "url", "Where will the dataset be published?"),
    (9, 2, "yesno", "boolean", "Does the dataset contain personal data?"),
    (10, 2, "file", "file", "Please upload the consent form."),
]

# id, parent, title, roles by user, summary, partner, dataset
PROJECTS = [
    (1, None, "Coastal sediments", {3: "owner", 6: "author"}, "Grain sizes on the coast.", "Harbour office", "Cores"),
    (2, None, "Dialect recordings", {4: "owner"}, "Interviews in twelve villages.", "Folk museum", "Interviews"),
    (3, None, "Urban climate", {5: "owner", 4: "guest"}, "Heat in the inner city.", "City council", "Sensor data"),
    (4, 3, "Urban climate: green roofs", {6: "manager"}, "Cooling by planted roofs.", "Housing trust", "Roof maps"),
    (5, None, "Protein folding", {6: "owner"}, "Folding of small proteins.", "Computing centre", "Trajectories"),
]


def element(model: Any, number: int, path: str, **fields: Any) -> Any:
    return model.objects.create(id=number, uri_prefix=PREFIX, uri_path=path, **fields)


def create_users() -> None:
    from django.contrib.auth.hashers import get_hasher, make_password
    from django.contrib.auth.models import User
    from django.contrib.sites.models import Site

    Site.objects.update_or_create(id=1, defaults={"domain": "rdmo.example.org", "name": "Research data services"})
    hasher = get_hasher()
    for number, username, first_name, last_name, password in USERS:
        User.objects.create(
            id=number,
            username=username,
            first_name=first_name,
            last_name=last_name,
            email=f"{username}@example.org",
            password=hasher.encode(password, hasher.salt(), iterations=1000) if password else make_password(None),
            is_staff=username == "admin",
            is_superuser=username == "admin",
        )
    User.objects.get(username="helene").role.manager.add(1)


def create_catalog() -> None:
    from rdmo.conditions.models import Condition
    from rdmo.domain.models import Attribute
    from rdmo.questions.models import Catalog, Page, Question, Section
    from rdmo.tasks.models import Task
    from rdmo.views.models import View

    for number, parent, key in ATTRIBUTES:
        Attribute(id=number, uri_prefix=PREFIX, key=key, parent=Attribute.objects.filter(id=parent).first()).save()

    catalog = element(Catalog, 1, "plan", title_lang1="Data management plan")
    section = element(Section, 1, "plan/main", title_lang1="Project and data")
    catalog.catalog_sections.create(section=section)
    general = element(Page, 1, "plan/general", title_lang1="General")
    datasets = element(Page, 2, "plan/datasets", title_lang1="Datasets", is_collection=True, attribute_id=6)
    for order, page in enumerate([general, datasets]):
        section.section_pages.create(page=page, order=order)
    for order, (number, page, widget, kind, text) in enumerate(QUESTIONS):
        fields = {"attribute_id": number, "widget_type": widget, "value_type": kind, "text_lang1": text}
        question = element(Question, number, f"plan/question-{number}", **fields)
        Page.objects.get(id=page).page_questions.create(question=question, order=order)

    personal = element(Condition, 1, "personal-data", source_id=9, relation="eq", target_text="1")
    partners = element(Condition, 2, "partners", source_id=3, relation="notempty")
    for condition, title, text in [
        (personal, "Data protection", "Ask the data protection officer for advice."),
        (partners, "Sharing agreement", "Agree with the partners on who may use the data."),
    ]:
        task = element(Task, condition.id, condition.uri_path, title_lang1=title, text_lang1=text, end_attribute_id=4)
        task.conditions.add(condition)

    template = "{% load view_tags %}<h1>{{ project.title }}</h1><p>{% render_value 'project/summary' %}</p>"
    element(View, 1, "abstract", title_lang1="Abstract", help_lang1="A summary for the funder.", template=template)


def create_projects() -> None:
    from rdmo.projects.models import Project

    for number, parent, title, roles, summary, partner, dataset in PROJECTS:
        project = Project(title=title, catalog_id=1, site_id=1, parent=Project.objects.filter(id=parent).first())
        project.save()
        assert project.id == number
        project.tasks.add(1, 2)
        project.views.add(1)
        for user, role in roles.items():
            project.memberships.create(user_id=user, role=role)
        for attribute, text in [(2, summary), (3, partner), (6, dataset)]:
            project.values.create(attribute_id=attribute, text=text)
        project.values.create(attribute_id=4, text="2031-06-30", value_type="datetime")
        project.snapshots.create(title="Proposal", description="As sent to the funder.")


def main() -> None:
    from django.apps import apps
    from django.conf import settings
    from django.core.management import call_command

    django.setup()
    # Creating the tables from the models is much quicker than replaying every migration.
    settings.MIGRATION_MODULES = dict.fromkeys(app.label for app in apps.get_app_configs())
    call_command("migrate", run_syncdb=True, verbosity=0)
    call_command("setup_groups")
    call_command("compress", verbosity=0)
    create_users()
    create_catalog()
    create_projects()


if __name__ == "__main__":
    main()
