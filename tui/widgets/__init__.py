"""The parts that screens are made of: most are named for their screen."""
