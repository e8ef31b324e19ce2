"""Small tools that know no rule: caching, chance, and errors that name a plugin."""
