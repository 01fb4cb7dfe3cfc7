"""The participant's flow, assignment to cells, and what staff see of sessions."""
