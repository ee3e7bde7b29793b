"""Creates the museum's site: two editorial teams, each with its own pages and collection, and a private board area."""

import io
import os
import sys
from datetime import date
from typing import Any

import django

sys.path.insert(0, os.getcwd())
os.environ["DJANGO_SETTINGS_MODULE"] = "deploy.settings"
django.setup()


def main() -> None:
    from deploy.museum.models import ArticlePage, EventPage, FormField, FormPage, SectionPage, Venue
    from django.contrib.auth.models import Group, Permission, User
    from django.core.files.base import ContentFile
    from django.core.files.images import ImageFile
    from django.core.management import call_command
    from django.db import connection
    from PIL import Image as Picture
    from wagtail import models as core
    from wagtail.contrib.forms.models import FormSubmission
    from wagtail.contrib.redirects.models import Redirect
    from wagtail.contrib.search_promotions.models import Query, SearchPromotion
    from wagtail.documents.models import Document
    from wagtail.images.models import Image

    call_command("migrate", verbosity=0)
    core.Workflow.objects.all().delete()
    core.Task.objects.all().delete()
    Group.objects.all().delete()

    def permissions(names: str) -> Any:
        return Permission.objects.filter(codename__in=names.split())

    names = ["Newsroom", "Events", "Trustees", "Directors"]
    newsroom, events, trustees, directors = (Group.objects.create(name=name) for name in names)
    directors.permissions.set(permissions("access_admin"))
    newsroom.permissions.set(
        permissions(
            "access_admin add_redirect change_redirect delete_redirect "
            "add_searchpromotion change_searchpromotion delete_searchpromotion"
        )
    )
    events.permissions.set(permissions("access_admin add_venue change_venue"))

    def user(name: str, surname: str, password: str, *groups: Any, **fields: Any) -> Any:
        email = f"{name}@harbourside.example"
        made = User.objects.create_user(name, email, password, first_name=name.title(), last_name=surname, **fields)
        made.groups.set(groups)
        return made

    margaret = user("margaret", "Okafor", "lantern-quay-director-83", trustees, directors)
    user("owen", "Marsh", "bilge-compass-webmaster-46", is_superuser=True)
    nadia = user("nadia", "Haddad", "inkwell-harbour-news-27", newsroom)
    elliot = user("elliot", "Brandt", "bunting-slipway-events-54", events)
    user("tomas", "Reyes", "capstan-column-deputy-61", newsroom)
    priya = user("priya", "Nair", "mooring-ticket-office-38", events)
    user("walter", "Finch", "ledger-beacon-chair-92", trustees)

    def collection(number: int, name: str) -> Any:
        return core.Collection.get_first_root_node().add_child(instance=core.Collection(id=number, name=name))

    def restrict(model: Any, group: Any, **target: Any) -> None:
        model.objects.create(restriction_type="groups", **target).groups.add(group)

    def grant(group: Any, target: Any, names: str) -> None:
        for permission in permissions(names):
            core.GroupCollectionPermission.objects.create(group=group, collection=target, permission=permission)

    board_papers = collection(2, "Board papers")
    expenses = collection(3, "Claims for expenses")
    event_files = collection(4, "Events")
    news_files = collection(5, "Newsroom")
    embargoed = collection(6, "Press releases under embargo")
    everything = "add_document change_document choose_document add_image change_image choose_image"
    grant(directors, core.Collection.get_first_root_node(), everything)
    grant(newsroom, news_files, everything)
    grant(newsroom, embargoed, everything)
    grant(events, event_files, everything)
    grant(newsroom, expenses, "add_document")
    grant(events, expenses, "add_document")
    restrict(core.CollectionViewRestriction, trustees, collection=board_papers)
    restrict(core.CollectionViewRestriction, trustees, collection=expenses)
    restrict(core.CollectionViewRestriction, newsroom, collection=embargoed)

    for number, title, name, place, owner, text in [
        (1, "Press kit", "press-kit.txt", news_files, nadia, "The museum opened in 1908.\nIt has nine galleries.\n"),
        (2, "Floor plan", "floor-plan.txt", event_files, elliot, "The boat hall seats 120.\n"),
        (3, "Fact sheet", "fact-sheet.txt", news_files, nadia, "Visitors last year: 84,000.\n"),
        (11, "Nadia's train fares", "fares.txt", expenses, nadia, "Two returns to the capital.\n"),
        (12, "Elliot's catering claim", "catering.txt", expenses, elliot, "Tea for forty.\n"),
        (13, "Director's travel claim", "travel.txt", expenses, margaret, "Ferry and two nights.\n"),
        (21, "Valuation of the collection", "valuation.txt", board_papers, margaret, "To follow.\n"),
        (22, "Pay review", "pay-review.txt", board_papers, margaret, "To follow.\n"),
        (23, "Letter from the lender", "lender.txt", board_papers, margaret, "To follow.\n"),
        (231, "Spring exhibition", "spring.txt", embargoed, nadia, "The spring exhibition is about lighthouses.\n"),
        (232, "New patron", "patron.txt", embargoed, nadia, "The museum has a new patron.\n"),
        (2307, "Summer opening hours", "summer.txt", embargoed, nadia, "We open late on Fridays.\n"),
    ]:
        file = ContentFile(text.encode(), name=name)
        document = Document.objects.create(id=number, title=title, file=file, collection=place, uploaded_by_user=owner)
        if place in (news_files, event_files):
            document.tags.add("press" if place == news_files else "planning")

    for title, place, colour in [("Quay", news_files, "navy"), ("Regatta", event_files, "teal")]:
        data = io.BytesIO()
        Picture.new("RGB", (320, 200), colour).save(data, "PNG")
        Image.objects.create(title=title, file=ImageFile(data, name=f"{title.lower()}.png"), collection=place)

    def page(parent: Any, model: Any, number: int, title: str, slug: str, owner: Any = margaret, **fields: Any) -> Any:
        # Wagtail takes a page that has an id for one that exists, so the database is told which id comes next.
        with connection.cursor() as cursor:
            cursor.execute("UPDATE sqlite_sequence SET seq = %s WHERE name = 'wagtailcore_page'", [number - 1])
        made = parent.add_child(instance=model(title=title, slug=slug, owner=owner, **fields))
        revision = made.save_revision(user=owner)
        if made.live:
            revision.publish()
        made.refresh_from_db()
        return made

    def form(parent: Any, number: int, title: str, slug: str, answers: list[tuple[str, str]]) -> None:
        fields = [
            FormField(label="Name", clean_name="name", field_type="singleline", sort_order=0),
            FormField(label="Message", clean_name="message", field_type="multiline", required=False, sort_order=1),
        ]
        made = page(parent, FormPage, number, title, slug, form_fields=fields, thank_you_text="Thank you.")
        for name, message in answers:
            FormSubmission.objects.create(page=made, form_data={"name": name, "message": message})

    core.Page.objects.get(id=2).delete()
    root = core.Page.get_first_root_node()
    home = page(root, SectionPage, 3, "Welcome", "home", intro="Four centuries of life by the sea.")
    core.Site.objects.create(
        hostname="www.harbourside.example", site_name="Harbourside Museum", root_page=home, is_default_site=True
    )

    news = page(home, SectionPage, 10, "News", "news")
    kit = [("text", '<p>Read our <a linktype="document" id="3">fact sheet</a>.</p>')]
    page(news, ArticlePage, 11, "For the press", "for-the-press", nadia, body=kit)
    page(news, ArticlePage, 12, "The lifeboat is home", "lifeboat", nadia, intro="Restored after six years.")
    form(news, 13, "Send us a story", "send-a-story", [("Ada Pell", "My grandfather built the pier.")])

    whats_on = page(home, SectionPage, 20, "Events", "events")
    hall = Venue.objects.create(name="Boat hall", address="1 Lantern Quay")
    page(whats_on, EventPage, 21, "Sea shanty night", "shanty-night", elliot, date=date(2027, 3, 12), venue=hall)
    form(whats_on, 22, "Book a group visit", "group-visit", [("Quay Street School", "Thirty pupils in May.")])
    page(whats_on, EventPage, 23, "Knots for beginners", "knots", priya, date=date(2027, 4, 3), venue=hall)

    volunteers = page(home, SectionPage, 30, "Volunteers", "volunteers", nadia, intro="Lend a hand.")

    board = page(home, SectionPage, 40, "Board", "board")
    restrict(core.PageViewRestriction, trustees, page=board)
    page(board, ArticlePage, 41, "Minutes", "minutes", intro="The board met in October.")
    page(board, ArticlePage, 42, "Budget", "budget", intro="Next year's budget.")
    page(board, ArticlePage, 43, "Strategy", "strategy", intro="The five-year plan.")
    form(board, 44, "Declare an interest", "declare-an-interest", [("Walter Finch", "None this year.")])
    page(board, ArticlePage, 45, "Insurance", "insurance", intro="The policy is renewed in June.")

    about = page(home, SectionPage, 50, "About us", "about")
    page(about, ArticlePage, 51, "Plan your visit", "visit", intro="Open every day.")
    page(about, ArticlePage, 52, "Our history", "history", search_description="From boat shed to museum.")
    page(about, ArticlePage, 53, "Changes to the museum", "changes", live=False)
    restrict(core.PageViewRestriction, trustees, page=page(about, ArticlePage, 54, "Donors", "donors"))

    form(home, 60, "Patrons' evening", "patrons-evening", [])
    form(home, 61, "Friends' open day", "open-day", [])
    teachers = page(home, ArticlePage, 70, "For teachers", "teachers", intro="Worksheets for your class.")
    core.PageViewRestriction.objects.create(page=teachers, restriction_type="password", password="rockpool-lesson-19")

    for group, section in [(newsroom, news), (newsroom, volunteers), (events, whats_on), (directors, home)]:
        for permission in permissions("add_page change_page publish_page lock_page"):
            core.GroupPagePermission.objects.create(group=group, page=section, permission=permission)

    Redirect.add_redirect("/whats-on", whats_on)
    Redirect.add_redirect("/press/archive/lifeboat", core.Page.objects.get(id=12))
    SearchPromotion.objects.create(query=Query.get("tickets"), page=whats_on, description="Book ahead.", sort_order=0)


main()
