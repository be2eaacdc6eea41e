rulekit: 1
name: "Bazaar, tuned"
description: "Tuned towards turns=8."
extends: "bazaar.yaml"
params:
  purse:
    default: 2
