"""One program's forms, cases, simplification and ancestors."""
