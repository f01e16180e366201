"""Each program's chance of being selected: exact, or by simulation."""
