{% macro grant_select() %}
  {% if target.name == 'prod' %}
    grant select on {{ this }} to {{ env_var('DBT_READER_ROLE') }}
  {% endif %}
{% endmacro %}
