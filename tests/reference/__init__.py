"""Plain, slow versions of what the kernels do, written to be obviously right. They import nothing of ours."""
