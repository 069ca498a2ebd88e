"""How far a learner has come: their marks by set, and the next task."""
