"""Plays a lesson in the live app."""
