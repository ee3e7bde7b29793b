<!DOCTYPE html>
<html lang="en">
<head><meta charset="UTF-8"><title>Jar &amp; Lid: ${self.attr.topic}</title></head>
<body style="border-top: 1em dashed firebrick; font-family: sans-serif">
<h1>${self.attr.topic}</h1>
<% next.body() %>
<hr>
<a href="${url_for('designer')}">Try a label</a> /
<a href="${url_for('batch_form')}">Keep a batch</a> /
<a href="${url_for('keeping_times')}">How long it keeps</a>
</body>
</html>
