"""What makes offspring: the choice of operators, and simplification. Each language has its own operators."""
