"""`rulekit test`: scenarios, a random search for faults, and rule coverage."""
