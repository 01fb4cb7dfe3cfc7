"""The analyst's pages, figures and report."""
