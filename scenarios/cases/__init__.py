"""From users' case files and tables to a problem."""
