<?xml version="1.0" encoding="UTF-8"?>
{# A case that got worse is a failure only when too many did. #}
{% set is_tolerated = checks|selectattr("name", "eq", "baseline")|selectattr("passed")|list %}
{# One job may gate several kinds of task on the same cases. #}
{% set prefix = "proofmark" if task == "scan" else "proofmark." ~ task %}
{% set tests = checks|length + worse|length + better|length + unchanged|length %}
{% set failures = checks|rejectattr("passed")|list|length + (0 if is_tolerated else worse|length) %}
<testsuites name="proofmark" tests="{{ tests }}" failures="{{ failures }}" errors="0">
  <testsuite name="{{ scanner }}" tests="{{ tests }}" failures="{{ failures }}" errors="0">
{% for check in checks %}
    <testcase classname="{{ prefix }}.gate" name="{{ check.name }}">{% if not check.passed %}<failure message="{{ check.detail }}">{{ check.cases|join("\n") }}</failure>{% endif %}</testcase>
{% endfor %}
{% for change in worse %}
    <testcase classname="{{ prefix }}.case" name="{{ change.case }}">{% if is_tolerated %}<system-out>{{ change.why }}</system-out>{% else %}<failure message="from {{ change.before }} to {{ change.after }} points">{{ change.why }}</failure>{% endif %}</testcase>
{% endfor %}
{% for case in better|map(attribute="case")|list + unchanged %}
    <testcase classname="{{ prefix }}.case" name="{{ case }}"/>
{% endfor %}
  </testsuite>
</testsuites>
