"""Saved models: the file, the list of classes that it may hold, and the data that they are made of."""
