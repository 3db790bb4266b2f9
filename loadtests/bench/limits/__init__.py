"""CPU per query for a limited key, against a key with no limits that asks the same."""
