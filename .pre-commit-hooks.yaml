- id: rulekit-validate
  name: rulekit validate
  description: Check the games whose rules, bases, parts or sheets have changed.
  entry: python -P -m rulekit.adapters.hook
  language: python
  files: (?i)\.(ya?ml|json|csv|tsv|xlsx)$
  require_serial: true
