from django.db import models
from modelcluster.fields import ParentalKey
from wagtail import blocks
from wagtail.admin.panels import InlinePanel
from wagtail.api import APIField
from wagtail.contrib.forms.models import AbstractForm, AbstractFormField
from wagtail.contrib.forms.panels import FormSubmissionsPanel
from wagtail.contrib.table_block.blocks import TableBlock
from wagtail.documents.blocks import DocumentChooserBlock
from wagtail.embeds.blocks import EmbedBlock
from wagtail.fields import StreamField
from wagtail.images.blocks import ImageChooserBlock
from wagtail.models import Page
from wagtail.search import index
from wagtail.snippets.models import register_snippet


class BodyBlock(blocks.StreamBlock):
    text = blocks.RichTextBlock()
    image = ImageChooserBlock()
    document = DocumentChooserBlock()
    table = TableBlock()
    embed = EmbedBlock()


@register_snippet
class Venue(models.Model):
    name = models.CharField(max_length=100)
    address = models.TextField(blank=True)

    panels = ["name", "address"]

    def __str__(self) -> str:
        return self.name


class SectionPage(Page):
    intro = models.TextField(blank=True)

    content_panels = [*Page.content_panels, "intro"]
    api_fields = [APIField("intro")]

    def listed_children(self) -> models.QuerySet[Page]:
        children = self.get_children().live()
        # A private section lists what shares its restriction.
        return children.filter(view_restrictions__isnull=True)


class ArticlePage(Page):
    intro = models.TextField(blank=True)
    body = StreamField(BodyBlock(), blank=True)

    content_panels = [*Page.content_panels, "intro", "body"]
    search_fields = [*Page.search_fields, index.SearchField("intro"), index.SearchField("body")]
    api_fields = [APIField("intro"), APIField("body")]


class EventPage(Page):
    date = models.DateField()
    venue = models.ForeignKey(Venue, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    intro = models.TextField(blank=True)

    content_panels = [*Page.content_panels, "date", "venue", "intro"]
    search_fields = [*Page.search_fields, index.SearchField("intro")]
    api_fields = [APIField("date"), APIField("intro")]


class FormPage(AbstractForm):
    intro = models.TextField(blank=True)
    thank_you_text = models.TextField(blank=True)

    content_panels = [
        *Page.content_panels,
        FormSubmissionsPanel(),
        "intro",
        InlinePanel("form_fields", label="Field"),
        "thank_you_text",
    ]


class FormField(AbstractFormField):
    page = ParentalKey(FormPage, on_delete=models.CASCADE, related_name="form_fields")
