from flask import render_template_string

from ..errors import ServiceError
from .links import Link

ANCHOR = '<a href="{{ link.url }}" rel="nofollow ugc">{{ link.title }}</a>'
STYLES = {
    "inline": "%s",
    "citation": "<cite>%s</cite>",
    "card": "<aside><h3>%s</h3><p>Filed under {{ link.topic }} at Long Reads</p></aside>",
}


def snippet(link: Link, style: str) -> str:
    frame = STYLES.get(style)
    if frame is None:
        raise ServiceError(f"The styles are {', '.join(STYLES)}.")
    return render_template_string(frame % ANCHOR, link=link)
