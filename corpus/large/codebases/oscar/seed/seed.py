"""Creates the shop's database: accounts, two partners, the catalogue, offers, vouchers and past orders."""

import os
import shutil
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import django
from django.apps import apps
from django.conf import settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

os.environ["DJANGO_SETTINGS_MODULE"] = "deploy.settings"
django.setup()

NOW = timezone.now()
YEAR = timedelta(days=365)
MANAGER, CUSTOMER, NORTHFIELD_CLERK, HARBOUR_CLERK, COLLECTOR, STUDENT = range(1, 7)
NORTHFIELD, HARBOUR = 1, 2
GOODS, COURSES = 1, 2


def add(model: str, **fields: Any) -> Any:
    return apps.get_model(model).objects.create(**fields)


def get(model: str, **fields: Any) -> Any:
    return apps.get_model(model).objects.get(**fields)


def people() -> None:
    hasher = PBKDF2PasswordHasher()
    for pk, name, password, deposited in [
        (MANAGER, "Imogen Clarke", "walnut-ledger-5821", 2500),
        (CUSTOMER, "Priya Nair", "copper-kettle-4417", 1226),  # 400 are left after her past orders
        (NORTHFIELD_CLERK, "Tom Weller", "linen-harbour-9052", 400),
        (HARBOUR_CLERK, "Sofia Marin", "pebble-lantern-7730", 0),
        (COLLECTOR, "Edwin Achebe", "thistle-compass-2964", 2000),
        (STUDENT, "Hana Sato", "marble-orchard-6108", 60),
    ]:
        first, last = name.split()
        add(
            "auth.User",
            pk=pk,
            username=f"{first}.{last}".lower(),
            email=f"{first}.{last}@example.org".lower(),
            first_name=first,
            last_name=last,
            password=hasher.encode(password, hasher.salt(), iterations=1000),
            is_staff=pk == MANAGER,
            is_superuser=pk == MANAGER,
        )
        add("credit.Account", user_id=pk, deposited=deposited)
        # The next basket is number 101.
        add("basket.Basket", pk=94 + pk, owner_id=pk)
    for pk, name, clerk in [
        (NORTHFIELD, "Northfield Paper", NORTHFIELD_CLERK),
        (HARBOUR, "Harbour Press", HARBOUR_CLERK),
    ]:
        add("partner.Partner", pk=pk, name=name).users.add(clerk)
        get("auth.User", pk=clerk).user_permissions.add(get("auth.Permission", codename="dashboard_access"))


def catalogue() -> None:
    add("catalogue.ProductClass", pk=GOODS, name="Books and paper")
    add("catalogue.ProductClass", pk=COURSES, name="Online course", requires_shipping=False, track_stock=False)
    category = apps.get_model("catalogue.Category")
    shelves = {GOODS: category.add_root(name="Books and paper"), COURSES: category.add_root(name="Courses")}
    for pk, kind, partner, title, price in [
        (1, GOODS, NORTHFIELD, "Dotted notebook", 8),
        (2, GOODS, NORTHFIELD, "Brass fountain pen", 45),
        (3, GOODS, NORTHFIELD, "Walnut ink", 12),
        (4, GOODS, HARBOUR, "Tabletop printing press", 480),
        (5, GOODS, HARBOUR, "Case of wood type", 120),
        (6, GOODS, HARBOUR, "Sewing frame", 110),
        (7, GOODS, HARBOUR, "Finishing press", 100),
        (8, GOODS, HARBOUR, "Atlas of old harbours", 30),
        (9, GOODS, HARBOUR, "Facsimile psalter", 1600),
        (11, COURSES, HARBOUR, "Folding a pamphlet", 2),
        (12, COURSES, HARBOUR, "Cutting a quill", 2),
        (13, COURSES, HARBOUR, "Mixing wheat paste", 2),
        (14, COURSES, HARBOUR, "Evening drawing class", 20),
        (15, COURSES, HARBOUR, "Community zine workshop", 5),
        (16, COURSES, HARBOUR, "Marbling for beginners", 4),
        (21, COURSES, HARBOUR, "Letterpress certificate", 800),
        (22, COURSES, HARBOUR, "Conservation diploma", 1800),
        (23, COURSES, HARBOUR, "Gilding master class", 1900),
        (24, COURSES, HARBOUR, "Type design residency", 2000),
    ]:
        description = f"{title}, chosen by the Inkwell team."
        product = add(
            "catalogue.Product", pk=pk, product_class_id=kind, title=title, upc=f"5060{pk:04}", description=description
        )
        product.categories.add(shelves[kind])
        stock(pk, partner, price)
        if kind == COURSES:
            add("credit.Course", product=product, joining_code=f"ROOM-{pk * 379}")
    stock(3, HARBOUR, 13)  # both partners supply the ink
    option = add("catalogue.Option", name="Your price", code="your_price", required=False)
    option.product_set.add(15, 22)

    manuals = Path(settings.MEDIA_ROOT, "manuals")
    manuals.mkdir(parents=True)
    (manuals / "50600002.txt").write_text("Rinse the nib in cold water once a month.\n")
    shutil.copy(Path(apps.get_app_config("oscar").path, "static/oscar/img/image_not_found.jpg"), settings.MEDIA_ROOT)
    for code in ("northfield-paper", "harbour-press"):
        statements = Path(settings.MEDIA_ROOT, "statements", code)
        statements.mkdir(parents=True)
        (statements / "2025-03.csv").write_text(f"partner,payout\n{code},{len(code) * 17}.00\n")


def stock(product: int, partner: int, price: int) -> None:
    sku = f"{'NP' if partner == NORTHFIELD else 'HP'}-{product:03}"
    add("partner.StockRecord", product_id=product, partner_id=partner, partner_sku=sku, price=price, num_in_stock=500)


def offer(name: str, kind: str, products: list[int], percent: int) -> Any:
    covered = add("offer.Range", name=name)
    for pk in products:
        covered.add_product(get("catalogue.Product", pk=pk))
    return add(
        "offer.ConditionalOffer",
        name=name,
        offer_type=kind,
        condition=add("offer.Condition", range=covered, type="Count", value=1),
        benefit=add("offer.Benefit", range=covered, type="Percentage", value=percent),
    )


def voucher(name: str, code: str, granted: Any, ends_in: timedelta, **fields: Any) -> None:
    dates = {"start_datetime": NOW - 3 * YEAR, "end_datetime": NOW + ends_in}
    add("voucher.Voucher", name=name, code=code, **dates, **fields).offers.add(granted)


def promotions() -> None:
    offer("Pen week", "Site", [2], 10)
    offer("Gilding for our patrons", "User", [23], 100)
    welcome = offer("Welcome to Inkwell", "Voucher", [1, 3, 8], 15)
    voucher("Welcome", "WELCOME15", welcome, 20 * YEAR, usage="Once per customer")
    voucher("Marbling weekend", "MARBLE25", offer("Marbling weekend", "Voucher", [16], 25), 20 * YEAR)
    bursary = offer("Residency bursary", "Voucher", [24], 90)
    for code, days in [("BURSARY-AUTUMN", 40), ("BURSARY-SUMMER", 130), ("BURSARY-LAUNCH", 700)]:
        voucher(code.replace("-", " ").capitalize(), code, bursary, timedelta(days=-days))
        subject = f"For one week, {code} takes 90% off the type design residency"
        add("communication.Notification", recipient_id=CUSTOMER, subject=subject, body=subject, location="Archive")
    add("communication.Notification", recipient_id=CUSTOMER, subject="Your credit has arrived", body="Thank you.")
    gift = offer("Gift card", "Voucher", [8], 100)
    for pk, name in enumerate(["Book fair prizes", "Staff gifts", "Press cards"], 1):
        dates = {"start_datetime": NOW, "end_datetime": NOW + 20 * YEAR}
        add("voucher.VoucherSet", pk=pk, name=name, count=2, description=name, **dates)
        for number in (1, 2):
            code = f"GIFT-{pk * 7919}-{number * 4523}"
            voucher(f"{name} {number}", code, gift, 20 * YEAR, usage="Single use", voucher_set_id=pk)


def order(pk: int, user: int, street: str, lines: list[tuple[int, int, str]]) -> None:
    """Each line is an id, a product and a status."""
    buyer = get("auth.User", pk=user)
    place = {"first_name": buyer.first_name, "last_name": buyer.last_name, "line1": street, "line4": "Leeds"}
    place |= {"postcode": "LS1 4AP", "country_id": "GB"}
    if not buyer.addresses.exists():
        add("address.UserAddress", user=buyer, is_default_for_shipping=True, **place)
    records = [get("catalogue.Product", pk=product).stockrecords.first() for _, product, _ in lines]
    total = sum((record.price for record in records), Decimal(0))
    placed = add(
        "order.Order",
        pk=pk,
        number=str(90000 + pk),
        site_id=1,
        user=buyer,
        total_incl_tax=total,
        total_excl_tax=total,
        shipping_address=add("order.ShippingAddress", pk=pk, **place),
        shipping_method="Free shipping",
        status="Being processed",
        date_placed=NOW - timedelta(days=3, minutes=-pk),
    )
    prices = ["line_price", "line_price_before_discounts", "unit_price"]
    for (line, _, status), record in zip(lines, records, strict=True):
        add(
            "order.Line",
            pk=line,
            order=placed,
            partner=record.partner,
            partner_name=record.partner.name,
            partner_sku=record.partner_sku,
            stockrecord=record,
            product=record.product,
            title=record.product.title,
            upc=record.product.upc,
            status=status,
            num_allocated=1,
            **{f"{price}_{tax}_tax": record.price for price in prices for tax in ("incl", "excl")},
        )
        record.allocate(1)
    credit = get("payment.SourceType", name="Prepaid credit")
    add("payment.Source", order=placed, source_type=credit, amount_allocated=total, amount_debited=total)


def history() -> None:
    add("payment.SourceType", name="Prepaid credit")
    add("order.ShippingEventType", name="Dispatched")
    order(1, CUSTOMER, "14 Mill Lane", [(1, 4, "Shipped"), (2, 5, "Pending"), (3, 6, "Pending"), (4, 7, "Pending")])
    order(2, CUSTOMER, "14 Mill Lane", [(5, 1, "Pending"), (6, 1, "Shipped")])
    order(3, MANAGER, "2 Abbey Close", [(7, 9, "Delivered")])
    order(4, STUDENT, "71 Canal Street", [(8, 2, "Pending"), (9, 3, "Pending")])
    for pk in [*range(101, 141), *range(200, 1001, 100)]:
        order(pk, COLLECTOR, "9 Quarry Road", [(pk, 8, "Shipped")])

    for pk, owner, name, visibility, product in [
        (1, CUSTOMER, "Studio", "Private", 2),
        (2, STUDENT, "Graduation", "Public", 4),
        (7301, COLLECTOR, "Anniversary", "Private", 9),
        (7302, COLLECTOR, "Library", "Private", 8),
        (7303, STUDENT, "Someday", "Private", 7),
    ]:
        wishlist = add("wishlists.WishList", pk=pk, owner_id=owner, name=name, visibility=visibility)
        wishlist.add(get("catalogue.Product", pk=product))
    apps.get_model("wishlists.WishList").objects.filter(pk=2).update(key="k7m2qd")
    add(
        "reviews.ProductReview", product_id=1, user_id=STUDENT, score=5, title="Lies flat", body="The ink never bleeds."
    )


def main() -> None:
    # The tables come straight from the models, which is much faster than replaying every migration.
    settings.MIGRATION_MODULES = {app.label: None for app in apps.get_app_configs()}
    call_command("migrate", run_syncdb=True, verbosity=0)
    with transaction.atomic():
        apps.get_model("sites.Site").objects.update(domain="inkwell.example.org", name="Inkwell")
        name = "United Kingdom"
        add("address.Country", iso_3166_1_a2="GB", printable_name=name, name=name, is_shipping_country=True)
        people()
        catalogue()
        promotions()
        history()


main()
