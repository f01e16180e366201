"""Random constants that a scenario names as `random NAME`, where a range or a list would not do."""

from collections.abc import Callable
from string import ascii_lowercase, digits

from .draws import ANY, PRINTABLE, CaseRng
from .psb1.strings import sentence, spaced_text, vowel_text
from .psb2.strings import dashed_words, spaced_words
from .values import Value, ValueType

RANDOM_CONSTANTS: dict[str, tuple[ValueType, Callable[[CaseRng], Value]]] = {
    "char": ("char", lambda rng: rng.choice(ANY)),
    "printable char": ("char", lambda rng: rng.choice(PRINTABLE)),
    "digit": ("char", lambda rng: rng.choice(digits)),
    "a to y": ("char", lambda rng: rng.choice(ascii_lowercase[:-1])),
    "sentence": ("string", lambda rng: sentence(rng, 0, 20)),
    "spaced text": ("string", lambda rng: spaced_text(rng, 0)),
    "vowel text": ("string", lambda rng: vowel_text(rng, 0)),
    "dashed words": ("string", lambda rng: dashed_words(rng, 0)),
    "words": ("string", lambda rng: spaced_words(rng, 0)),
    "vector": ("vector_integer", lambda rng: rng.vector(rng.between(0, 20), 0, 1000)),
}
