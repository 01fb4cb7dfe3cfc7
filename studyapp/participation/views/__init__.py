"""The pages of participants, and those on which staff follow them."""
