"""Tag-based linear GP, as in Ferguson et al. (2020): programs, instructions, the machine and mutation."""
