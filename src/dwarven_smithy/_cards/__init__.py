"""Gives the words on cards their meaning, and finds every fault in them."""
