<?xml version="1.0" encoding="utf-8"?>
<opml version="2.0">
<head><title>Earshot</title></head>
<body>{% for show in shows %}<outline type="rss" text="{{ show.title }}" xmlUrl="{{ show.feed }}"/>{% endfor %}</body>
</opml>
