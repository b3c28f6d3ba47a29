"""Hungarian articles and case endings for colours and numbers, which follow how a word is pronounced.

A form is an article, an ending, or both: `{horse:a}` a piros, `{steps:t}` 3-at, `{horse:a+nak}` a kéknek.
The article `A` has a capital, for a heading; at the start of a whole sentence that comes by itself.
"""

import re

ARTICLES = ("a", "A")
ENDINGS = ("t", "nak", "val", "ra", "ról", "on", "ig", "as", "ból")

_COLOURS = {
    "piros": ("pirosat", "pirosnak", "pirossal"),
    "narancs": ("narancsot", "narancsnak", "naranccsal"),
    "sárga": ("sárgát", "sárgának", "sárgával"),
    "zöld": ("zöldet", "zöldnek", "zölddel"),
    "kék": ("kéket", "kéknek", "kékkel"),
    "lila": ("lilát", "lilának", "lilával"),
}
# By the last word of the number as it is read out. The endings are in the order of ENDINGS.
_NUMBERS = {
    0: "t nak val ra ról n ig s ból",
    1: "et nek gyel re ről en ig es ből",
    2: "t nek vel re ről n ig es ből",
    3: "at nak mal ra ról on ig as ból",
    4: "et nek gyel re ről en ig es ből",
    5: "öt nek tel re ről ön ig ös ből",
    6: "ot nak tal ra ról on ig os ból",
    7: "et nek tel re ről en ig es ből",
    8: "at nak cal ra ról on ig as ból",
    9: "et nek cel re ről en ig es ből",
    10: "et nek zel re ről en ig es ből",
    20: "at nak szal ra ról on ig as ból",
    30: "at nak cal ra ról on ig as ból",
    **dict.fromkeys((40, 50, 70, 90), "et nek nel re ről en ig es ből"),
    **dict.fromkeys((60, 80), "at nak nal ra ról on ig as ból"),
    100: "at nak zal ra ról on ig as ból",
    1000: "et nek rel re ről en ig es ből",
}
_COLOUR = re.compile(rf"\b(?:{'|'.join(_COLOURS)})\b")


def is_form(form: str) -> bool:
    return form in ARTICLES or (form[2:] if has_article(form) else form) in ENDINGS


def has_article(form: str) -> bool:
    return form.partition("+")[0] in ARTICLES


def inflected(text: str, form: str) -> str:
    """Each colour of a list takes the form. Other words than colours and numbers take only the article."""
    ending = form.rpartition("+")[2]

    def word(plain: str) -> str:
        if re.match(r"\W*[Aa]z? ", plain):  # "Az én dobozom" has its own article
            return plain
        if len(plain) == 1 and plain.isalpha():  # a track called a, unquoted, would read as an article
            plain = f"„{plain}”"
        with_ending = plain if ending in ARTICLES else _with_ending(plain, ending)
        return f"{_article(plain)} {with_ending}" if has_article(form) else with_ending

    horses = all(part in (*_COLOURS, "és", "vagy", "majd") for part in re.split(",? ", text))
    said = _COLOUR.sub(lambda colour: word(colour[0]), text) if horses else word(text)
    return said[:1].upper() + said[1:] if form[0] == "A" else said


def _with_ending(word: str, ending: str) -> str:
    index = ENDINGS.index(ending)
    if word in _COLOURS and index < len(_COLOURS[word]):
        return _COLOURS[word][index]
    if word.isdecimal():
        return f"{word}-{_NUMBERS[_last_word(int(word))].split()[index]}"
    return word


def _last_word(number: int) -> int:
    """24 ends in four, 30 in thirty, 300 in hundred."""
    if number % 10 or number == 0:
        return number % 10
    return number % 100 or (100 if number % 1000 else 1000)


def _article(text: str) -> str:
    if digits := re.match(r"\d+", text):
        # Öt, ötven and ötszáz begin with a vowel, as do egy and ezer; tíz and száz don't.
        vowel = digits[0][0] == "5" or (digits[0][0] == "1" and len(digits[0]) % 3 == 1)
    else:  # a letter alone is read by its name: ef, el, em, en, er, es, iksz, ipszilon
        vowel = re.match(r"\W*(?:[aáeéiíoóöőuúüű]|[flmnrsxy]\W*$)", text, re.IGNORECASE) is not None
    return "az" if vowel else "a"
