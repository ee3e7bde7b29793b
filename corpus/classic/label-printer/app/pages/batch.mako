<%inherit file="gingham.mako"/>
<%! topic = "Your batch" %>
<p><q>${batch["text"]}</q>, ${batch["kind"]} made on ${batch["made"]}.</p>
<form action="${url_for('batch_sheet', reference=reference)}">
<label>At least <input type="number" name="copies" value="12" min="1" max="60"> labels,</label>
<label><input type="number" name="across" value="3" min="1" max="4"> across</label>
<button>Print a sheet</button>
</form>
