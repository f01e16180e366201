"""The edge cases that Helmuth and Kelly chose for PSB2's problems on strings."""

from itertools import product
from string import ascii_lowercase

from ..answers import repeated
from ..recipe import Inputs, singly

# fmt: off
EDGES: dict[str, list[Inputs]] = {
    "bowling": singly(
        "-" * 20, "1" * 20, "X" * 12, "X" * 11 + "9", "5/" * 10 + "5", "-/" * 10 + "-", "X52" * 5,
        "7115XXX548/279-X53", "532/4362X179-41447/5", "24815361356212813581", "------X------------",
        "----------3/--------", "--------------1-----", "111111X111111111111", "-4-/-2-/-7-6-/-3-/-4",
        "XXXXX----------", "XXXXX81XXX-1", "XXXX9/XXX2/XXX", "--X34--------------", "------3/61----------",
        "----------XX7-----",
    ),
    "camel-case": singly(
        "", "nospaceordash", "all separate words", "all-one-word-dashed", "s" + "a" * 17 + "me",
        *(gap.join(words) for words in (("two", "words"), ("loooooong", "wooooords"), "abcdefghij") for gap in "- "),
    ),
    "indices-of-substring": [
        ("a", "5"), ("!", "!"), ("r", "nm,xcnwqnd@#$fwkdjn3"), ("hi", "hi" * 10), ("#" * 12, "#"),
        *zip(repeated(20, *"G$3", "ha", "GCT"), ("G", "$$", "333", "haha", "GCTGC"), strict=True),
        ("bbbbbbb(bb#bbbbbbbb", "bbb"), ("fa la la la la, la ", "la"), ("start and and with s", "s"),
        ("tomato", "tom"), ("tomato" * 3, "tom"), ("tomato" * 3, "to"), ("will be zero", "this will be zero"),
        ("APPEAR twice APPEAR", "APPEAR"), ("a few ending <3<3<3", "<3"), ("middle of this one", "of"),
    ],
    "mastermind": [
        ("RRRR", "RRRR"), ("BOYG", "GYOB"), ("WYYW", "BBOG"), ("GGGB", "BGGG"), ("BBBB", "OOOO"), ("BWYG", "YWBG"),
        ("RGOW", "OGWR"), ("YGGB", "GYGB"), ("YGGB", "GYBG"), ("GOGY", "OGGO"), ("GOGR", "GOYR"), ("YMOO", "YMRG"),
        ("GROY", "BGOW"), ("GGYG", "BYBB"), ("WWWW", "BYWR"), ("RBYO", "BWBB"), ("RBRB", "ORBY"), ("WORR", "BYOW"),
        ("YOWW", "YWWR"), ("BRYB", "WOGG"),
    ],
    "middle-character": singly(
        *"Q $", "E9", ")b", "DOG", "OGD", "test", "$3^:1", "middle", " " * 6, "hi  ~1", "  hi~1", "hi~1  ", "testing",
    ),
    "paired-digits": singly(
        *(digit * 2 for digit in "9875420"), "83", "38", "71", "90", "32", "05", "64", "42",
        "999", "555", "111", "844", "522", "688", "233", "660", "004", "992", "123", "841", "808", "454", "295",
        *repeated(20, *"901", "85", "777773"), "8" * 10 + "5" * 10, "11223344556677889900", "11111888882222266666",
        "91181171161151141131", "0987654321" * 2,
    ),
    "solve-boolean": singly(*"tf", *map("".join, product("ft", "&|", "ft"))),
    "spin-words": singly(
        "", "a", "this is a test", "this is another test", "hi", "cat", "walk", "jazz", "llama", "heart", "pantry",
        "helpful", "disrespectful", "stop spinning these", "couple longer words", "oneloongworrrrrrrrrd",
        "a b c d e f g h i j", "ab cd ef gh ij kl mn", "abc def gef hij klm", "word less than five",
        "abcde fghij klmno", "abcdef ghijkl mnopqr", "abcdefg hijklmn", "abcdefgh ijklmnop", "abcdefghi jklmnopqrs",
        "on pineapple island", "maybe this isgood", "racecar palindrome", "ella is a short pali", "science hi",
    ),
    "substitution-cipher": [
        ("", "", ""), ("a", "a", "a"), ("j", "h", "j"), ("a", "z", "a"),
        ("e", "l", "e" * 10), ("h", "d", "h" * 20), ("o", "z", "o" * 26),
        (ascii_lowercase, ascii_lowercase[::-1], "bvafvuqgjkkbeccipwdfqttgzl"),
        (ascii_lowercase, "cdqutzayxshgfenjowrkvmpbil", "thequickbrownfxjmpsvlazydg"),
        ("otghvwmkclidzryxsfqeapnjbu", "alpebhxmnrcyiosvtgzjwuqdfk", "aaabbbccc"),
    ],
    "twitter": singly(
        "", "1", "T" + "o" * 135 + "long1",
        "max length tweet that just contains letters and spaces even SOME CAPITAL LETTERS just to MAKE it INTERESTING "
        "now repeeeeeeeeeEEEEEEEeeeat it",
        "40172875*&(&(%^^*!@&#()!@&^(*$787031264123984721-43214876*%^#!(@^$_!@^%#$(!#@%$(01234~~``)",
        "(@)&#N)&#@!M#&17t8023n217830123bn6 BN23780BC3879N01nc3n473N962n9768062BC3718N396b21v8365n9072B638705b097B6*&b"
        "%&%b(*B5*&%b7%(*vb&V8%v&(85V80%0857(%v97%(*&%v87c%&*c ()0*^c%08v^mN098)vf%9P8V6TfB97b99870)",
    ),
}
