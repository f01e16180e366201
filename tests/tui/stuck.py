"""Makes a process of the product hang as it does in a slow kernel."""


def stuck_in(method, call=1):
    """Code after which that call of a method makes the file `stuck`, and then stays in C, deaf to signals."""
    return f"""
import hashlib, itertools, pathlib
from lexiscope.scenarios import Run, Scenario
def hanging(*arguments, method={method}, calls=itertools.count(1), **options):
    if next(calls) == {call}:
        pathlib.Path("stuck").touch()
        hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
    return method(*arguments, **options)
{method} = hanging
"""
