"""Tells users' functions apart by their code and by all that they refer to."""
