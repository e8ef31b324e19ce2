"""Abilities as plain English: a grammar, the records that it reads, and their effects."""
