- id: rulekit-validate
  name: rulekit validate
  description: Check the rules files among the changed YAML and JSON files.
  entry: python -P -m rulekit.adapters.hook
  language: python
  types_or: [yaml, json]
