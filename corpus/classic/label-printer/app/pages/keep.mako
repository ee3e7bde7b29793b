<%inherit file="gingham.mako"/>
<%namespace name="fields" file="fields.mako"/>
<%! topic = "Keep a batch" %>
<p>You get a page to bookmark, from which you can print whole sheets.</p>
<form action="${url_for('keep_batch')}" method="post">
<input type="hidden" name="csrf_token" value="${token}">
<% fields.contents(kinds) %>
<button>Keep</button>
</form>
