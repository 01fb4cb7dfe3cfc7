"""Single trials replayed, and heat maps of each article."""
