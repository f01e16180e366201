"""What the screens show, gathered from the engine. Nothing here draws."""
