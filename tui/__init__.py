"""All that a person sees in a terminal: the commands and the app."""
