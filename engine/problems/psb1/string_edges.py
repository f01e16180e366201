"""The edge cases that Helmuth and Spector chose for PSB1's problems on strings."""

from itertools import permutations
from string import ascii_lowercase

from ..answers import repeated
from ..draws import PRINTABLE
from ..recipe import Inputs, singly

# fmt: off
EDGES: dict[str, list[Inputs]] = {
    "checksum": singly(
        "", "\t", "\n", "B\n", "\n\n", *repeated(50, "\n", " ", "s", "CD\n", "x\ny ", " \n"), *PRINTABLE,
    ),
    "compare-string-lengths": [("", "", ""), *permutations(("", "a", "bc"))],
    "double-letters": singly(
        "", *"A! *\t\n", "B\n", "\n\n", "CD", "ef", "!!", "q!", "!R", "!#", "@!", "!F!", "T$L", "4ps", "q\t ", "!!!",
        *repeated(13, "i:!"), *repeated(20, *"8 s!", "Ha ", "x\ny!", "1!", "G5", ">_=]", "k!!"),
    ),
    "pig-latin": singly(
        "", *"abcdeimouyz", "hello", "there", "world", "eat", "apple", "yellow", "orange", "umbrella", "ouch", "in",
        "hello there world", "out at the plate", "nap time on planets", "supercalifragilistic", "expialidocious",
        *repeated(50, "u", "s", "ha "), *repeated(49, "w ", "e ", "x y "),
    ),
    "replace-space-with-newline": singly(
        "", *"A* s", "B ", "  ", " D", "ef", "!!", " F ", "T L", "4ps", "q  ", "   ", "  e", "hi ", "  $  ", "      9",
        *repeated(13, "i !"), *repeated(20, *"8 s", "1 ", " v", "Ha ", "x y!", "G5", ">_=]", "^_^ "),
    ),
    "scrabble-score": singly(
        *ascii_lowercase, "", "*", " ", "Q ", "zx", " Dw", "ef", "!!", " F@", "ydp", "4ps", ascii_lowercase[:20],
        ascii_lowercase[6:], "zxyzxyqQQZXYqqjjawp", "h w h j##r##r\n+JJL", *repeated(13, "i !"),
        *repeated(20, *"Q$w", "1 ", " v", "Ha ", "x y!", "G5"),
    ),
    "string-differences": [
        ("", ""), ("", "hi"), ("ThereWorld", ""), ("A", "A"), ("B", "C"), ("&", "#"), ("4", "456789"), ("rat", "hat"),
        ("new", "net"), ("big", "bag"), ("STOP", "SIGN"), ("abcde", "a"), ("abcde", "abcde"), ("abcde", "edcba"),
        ("2n", "nn"), ("hi", "zipper"), ("dealer", "dollars"), ("nacho", "cheese"), ("loud", "louder"),
        ("qwertyuiop", "asdfghjkl;"), ("!" * 6, ".?."), ("9r2334", "9223d4r"), ("WellWell", "wellwell"),
        ("TakeThat!", "TAKETHAT!!"), ("CHOCOLATE^", "CHOCOLATE^"),
        *zip(repeated(10, "LA", "s", ">_=]", "()", "Ha"), repeated(10, "L", "~", "q_", "pp)", "Hi"), strict=True),
    ],
    "super-anagrams": [
        ("", ""), ("", "h"), ("i", ""), ("a", "a"), ("b", "c"), ("n", "nn"), ("r", "mnbvccxz"), ("abc", "aabc"),
        ("aabc", "abcde"), ("abcde", "edcba"), ("tree", "though"), ("rip", "zipper"), ("flipper", "rip"),
        ("hi", "zipper"), ("dealer", "dollars"), ("loud", "louder"), ("c" * 9, "c" * 5),
        ("clinteastwood", "oldwestaction"), ("clinteastwood", "ldwestaction"), ("verificationcomplete",) * 2,
        ("ha" * 10, "h" * 10 + "a" * 10), ("ha" * 10, "aahhhh"), ("", "qwqeqrqtqyquqiqoqpqs"),
        ("wxyz", "qazwsxedcrfvtgbyhnuj"), *permutations(("abcde", "c")), *permutations(("mo", "moo")),
        *permutations(("dddeeefffgggg", "gggffggfefeededdd")),
    ],
    "syllables": singly(
        "", *"av4o ", "aei", "ouy", "chf", "quite", "a r e9j>", "you are many yay yea",
        *repeated(20, "s", "o", "wi ", "x y ", "eioy"),
    ),
    "word-stats": singly(
        *".!?", "\t.", "\n!", " ?", ".#", "A.\n", "! \n", "?\t\n", "\n?\n", ".!?.!?", ".txt", "!RACECAR!",
        "www.google.com", "Pirate basketball? Envelope WARS!", ".hello there wo.RLD", "out. at. the. plate.",
        "nap time on planets!", "supercalifragilisticexpialidocious?",
        "\n" * 99 + ".", "=" * 99 + "?", "!" + " " * 99, "." + "h" * 99, "\t" * 99 + "?", "@" * 99 + "!",
        *repeated(100, *".!?", ".\n", "?\n\n", "!D\n", "! ", ".\t", "?\ny ", "5!"),
    ),
    "x-word-lines": [
        *((text, 1) for text in (
            "", "A", "\n", "B ", "  ", "2\n", "ef", "!!", " F ", "T L", "o\n&", "q  ", "\n e", "q e\n", "\n\n\nr\n",
            "9r 2 33 4", *repeated(100, "\n", "$ ", "\nr", "K h\n", "^_^ "),
        )),
        *((text, 2) for text in ("s", " D", "4 s", "e\ne", "9 22 3d 4r", "9 2a 3 4 g", ">_=]" * 25)),
        ("", 4), ("*", 6), (" ", 7), ("hi ", 4), ("  $  ", 3), ("9 2a 3 4 g", 10), ("i !" * 25 + "i", 4),
        ("  hi   there  \n  world  lots    of\nspace         here !   \n \n", 3),
        ("Well well, what is this?\n211 days in a row that you've stopped by to see ME?\nThen, go away!", 3),
        *zip(
            repeated(100, " ", "s", "1 ", "\nv", "d\n ", "Ha ", "x y!", "G w\n", "  3  \n\n  "),
            (6, 7, 4, 10, 10, 9, 5, 8, 3),
            strict=True,
        ),
    ],
}
