"""The folders of runs and studies: writing them, reading them, and checking them."""
