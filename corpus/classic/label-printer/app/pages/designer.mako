<%inherit file="gingham.mako"/>
<%namespace name="fields" file="fields.mako"/>
<%! topic = "Try a label" %>
<form action="${url_for('preview')}">
<% fields.contents(kinds) %>
<% fields.menu("border", borders) %>
<button>Preview</button>
</form>
<h2>Stickers for the lids</h2>
<form action="${url_for('lids')}">
<input name="name" maxlength="60" placeholder="Damson" required>
<label>Jars <input type="number" name="jars" value="6" min="1" max="60"></label>
<label><input type="checkbox" name="numbered"> Number them</label>
<button>Print</button>
</form>
