"""The commands that make notebooks: `new`, `refresh` and `release`."""
