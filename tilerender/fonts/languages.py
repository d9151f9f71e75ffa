"""Tells Chinese, Japanese and Korean apart, since each draws the same characters in its own way."""

import re
from functools import lru_cache
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    codec: str  # Its national character set holds the characters in everyday use.
    tags: tuple[str, ...]  # A family that is drawn for it has one of these in its name.
    code_page: int  # This bit of the OS/2 table says that a font covers it.


SIMPLIFIED = Language("Simplified Chinese", "gb2312", ("SC", "CN", "GB"), 18)
TRADITIONAL = Language("Traditional Chinese", "big5", ("TC", "TW", "HK", "HC", "MO"), 20)
JAPANESE = Language("Japanese", "shift_jis", ("JP",), 17)
KOREAN = Language("Korean", "euc_kr", ("KR",), 19)
_LANGUAGES = SIMPLIFIED, TRADITIONAL, JAPANESE, KOREAN


@lru_cache(maxsize=64)
def detect_languages(text: str) -> tuple[Language, ...]:
    """Returns the languages that the text may be in, the likeliest first, or none of the four."""
    if max(text, default="") < "\u1100":
        return ()
    # These are the kana, and the selectors by which Japanese names pick a form of a character.
    if re.search("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d\U000e0100-\U000e01ef]", text):
        return (JAPANESE,)
    if re.search("[\u1100-\u11ff\uac00-\ud7a3]", text):  # These are Hangul.
        return (KOREAN,)
    if not (han := "".join(re.findall("[\u3400-\u9fff\U00020000-\U0003ffff]", text))):
        return ()
    counts = {
        language: len(han.encode(language.codec, "ignore"))
        for language in (SIMPLIFIED, TRADITIONAL, JAPANESE)
    }
    return tuple(language for language in counts if counts[language] == max(counts.values()))


def find_font_languages(family: str, code_pages: int) -> tuple[Language, ...]:
    """The name comes first, because each face of a family such as Noto claims most code pages."""
    words = re.split(r"[\s_-]", family)
    by_name = tuple(each for each in _LANGUAGES if set(each.tags).intersection(words))
    return by_name or tuple(each for each in _LANGUAGES if code_pages >> each.code_page & 1)
