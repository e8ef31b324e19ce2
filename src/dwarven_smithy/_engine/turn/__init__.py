"""The base rules, and the flow from one decision to the next."""
