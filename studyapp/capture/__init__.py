"""The ingest API and the storage of cursor samples."""
