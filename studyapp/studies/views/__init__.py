"""The pages on which staff build and run a study, and the two that others see: images and pre-rating."""
