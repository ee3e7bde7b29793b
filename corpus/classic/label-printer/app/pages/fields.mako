<%def name="menu(name, choices)">
<select name="${name}" aria-label="${name}">
% for choice in choices:
  <option>${choice}</option>
% endfor
</select>
</%def>

<%def name="contents(kinds)">
<textarea name="text" maxlength="200" placeholder="Damson and port" required></textarea>
<% menu("kind", kinds) %>
<label>Made on <input type="date" name="made"></label>
</%def>
