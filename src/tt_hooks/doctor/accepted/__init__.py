"""`tt hooks diff` and `accept`: which hooks are new, changed or gone."""
