"""Checks cards, and reads and writes them as the tables that designers keep."""
