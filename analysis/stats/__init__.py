"""Scale scores, tests, corrections and the descriptive tables of a study."""
