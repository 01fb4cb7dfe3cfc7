"""The embedded PostgreSQL and the processes that run beside it."""
