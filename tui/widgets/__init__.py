"""The parts that screens are made of. Apart from `base` and `chrome`, each name here is that of a screen."""
