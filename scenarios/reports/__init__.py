"""Reports: the tables, tests and figures of a study, as one HTML page with CSV files beside it."""
