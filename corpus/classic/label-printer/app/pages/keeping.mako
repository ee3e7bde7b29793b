<%inherit file="gingham.mako"/>
<%! topic = "How long it keeps" %>
<p>These times are for unopened jars in a cool, dark place. Curd belongs in the fridge.</p>
<dl>
% for kind, count in weeks.items():
  <dt><a href="${url_for('preview', text='From our kitchen', kind=kind)}">${kind}</a></dt><dd>${count} weeks</dd>
% endfor
</dl>
