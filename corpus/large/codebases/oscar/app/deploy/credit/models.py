from decimal import Decimal

from django.conf import settings
from django.db import models
from oscar.apps.payment.models import Source


class Account(models.Model):
    """A customer's prepaid credit. The accounts office records bank transfers in `deposited`."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="credit")
    deposited = models.DecimalField(max_digits=12, decimal_places=2, default=0)

    @property
    def balance(self) -> Decimal:
        sources = Source.objects.filter(order__user=self.user)
        return self.deposited - sum(source.amount_debited - source.amount_refunded for source in sources)


class Course(models.Model):
    """The code with which buyers of a product join its online classroom."""

    product = models.OneToOneField("catalogue.Product", models.CASCADE, related_name="course")
    joining_code = models.CharField(max_length=128)


class Enrolment(models.Model):
    order = models.ForeignKey("order.Order", models.CASCADE, related_name="enrolments")
    course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
