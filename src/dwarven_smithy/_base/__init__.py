"""Small tools that know no rule: words, chance, caches, files, and errors that name a plugin."""
