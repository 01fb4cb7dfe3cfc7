"""Study definitions, versions, presets and their admin."""
