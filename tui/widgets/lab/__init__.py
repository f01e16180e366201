"""An error matrix, its chances, and the survival curves."""
