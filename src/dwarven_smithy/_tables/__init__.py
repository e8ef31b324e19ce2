"""Reads and writes cards as the tables that designers keep."""
