"""Customers pay from their prepaid credit. What needs no shipping is delivered as soon as it is paid."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpResponse
from oscar.apps.checkout import views
from oscar.apps.order.models import Order
from oscar.apps.payment.exceptions import UnableToTakePayment
from oscar.apps.payment.models import Source, SourceType
from oscar.core.prices import Price

from deploy.credit.models import Account, Enrolment


class PaymentDetailsView(views.PaymentDetailsView):
    def submit(self, *args: Any, **kwargs: Any) -> HttpResponse:
        with transaction.atomic():
            return super().submit(*args, **kwargs)

    def handle_payment(self, order_number: int, total: Price, **kwargs: Any) -> None:
        account, _ = Account.objects.select_for_update().get_or_create(user=self.request.user)
        if total.currency != settings.OSCAR_DEFAULT_CURRENCY or total.incl_tax < 0:
            raise UnableToTakePayment("This order cannot be paid from your credit")
        if total.incl_tax > account.balance:
            raise UnableToTakePayment("You do not have enough credit for this order")
        source_type, _ = SourceType.objects.get_or_create(name="Prepaid credit")
        self.add_payment_source(
            Source(
                source_type=source_type,
                currency=total.currency,
                amount_allocated=total.incl_tax,
                amount_debited=total.incl_tax,
            )
        )
        self.add_payment_event("Paid", total.incl_tax)

    def handle_successful_order(self, order: Order) -> HttpResponse:
        for line in order.lines.all():
            if not line.product.is_shipping_required:
                line.set_status("Delivered")
                if course := getattr(line.product, "course", None):
                    Enrolment.objects.create(order=order, course=course)
        return super().handle_successful_order(order)
