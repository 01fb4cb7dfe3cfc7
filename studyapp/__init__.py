"""The Readtrace site: studies, participants, capture, runs and dashboards."""
