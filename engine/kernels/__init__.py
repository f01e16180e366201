"""Compiling with Numba, the cache, threads, random streams and bits: what every kernel stands on."""
