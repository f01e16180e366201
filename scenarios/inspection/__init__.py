"""Looking into a run: all that the app's panels show, for scripts too."""
