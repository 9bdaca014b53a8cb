"""A number as the target language writes it, with the same value."""

from decimal import Decimal

from kerasnmt.text.normalize import narrow
from kerasnmt.text.rules import Rules, compiled

_SPACES = " \u00a0\u2009\u202f"
_MORE = "多余餘"


class Numbers:
    """Rewrites the spans of one line that are numbers. Any other span stays as it is."""

    def __init__(self, line: str, rules: Rules) -> None:
        self._line, self._rules = line, rules
        self._identifiers: set[tuple[int, int]] | None = None

    def rewritten(self, start: int, end: int) -> str:
        rules, text = self._rules, self._line[start:end]
        if rules["own_patterns"] and compiled(rules["own_patterns"]).fullmatch(text):
            return text
        if rules["date"] and (date := compiled(rules["date"]).fullmatch(text)):
            return _date(date[1], date[2], date[3], rules)
        if rules["amount"] and (amount := compiled(rules["amount"]).fullmatch(narrow(text))):
            currency, first, quantity = amount.groups("")
            return _amount(currency, first, quantity, rules)
        if not compiled(rules["numeric"]).match(text):
            return text
        text = text if rules["target_myriads"] else narrow(text)
        if text.isdigit() or not rules["separators"] or self._is_identifier(start, end):
            return text
        return compiled(rules["number"]).sub(lambda number: _separated(number[0], rules), text)

    def _is_identifier(self, start: int, end: int) -> bool:
        if self._identifiers is None:
            found = compiled(self._rules["identifier"]).finditer(self._line)
            self._identifiers = {match.span() for match in found}
        return (start, end) in self._identifiers


def value(quantity: str, rules: Rules) -> Decimal:
    """Of "3 million", 一九八五 or 三百五十. A last digit takes the next unit: 两万五 is 25,000."""
    total = section = number = Decimal(0)
    unit = largest = 0
    pieces = compiled(rules["quantity_piece"]).findall(quantity)
    for piece in pieces:
        worth = rules["numerals"].get(piece)
        if piece[0].isdecimal():
            number = Decimal(piece.replace(",", ""))
        elif worth is None:
            continue
        elif worth < 10:
            number, unit = 10 * number + worth, unit if worth else 0
        elif worth < 10_000 and piece != "thousand":
            section += (number or 1) * worth
            number, unit = Decimal(0), worth
        else:
            section += number
            total = (total + section) * worth if worth > largest else total + section * worth
            section = number = Decimal(0)
            unit, largest = worth, max(largest, worth)
    return total + section + (number * unit / 10 if unit and len(pieces[-1]) == 1 else number)


def _separated(number: str, rules: Rules) -> str:
    decimal, group = rules["separators"]
    groups = _SPACES if group in _SPACES else group + _SPACES
    form = "".join("d" if char == decimal else "g" if char in groups else char for char in number)
    if not compiled(rules["well_formed"]).match(form):
        return number
    decimal, group = rules["target_separators"]
    return form.replace("d", decimal).replace("g", group)


def _date(year: str | None, month: str, day: str | None, rules: Rules) -> str:
    y, m, d = (int(value(part, rules)) if part else 0 for part in (year, month, day))
    form: str = rules["dates"][bool(day) + 2 * bool(year)]
    return form.replace("y", str(y)).replace("d", str(d)).replace("M", rules["months"][m - 1])


def _amount(currency: str, first: str, quantity: str, rules: Rules) -> str:
    text = _laid_out(quantity, rules)
    if first:
        # "3 to 5 million" begins at 3 million, but "500 to 1 million" at 500.
        lead = compiled(rules["quantity_piece"]).match(quantity)[0]
        shares_unit = Decimal(first) < value(lead, rules)
        low = value(first + quantity[len(lead) :] if shares_unit else first, rules)
        text = f"{_spelled(low, rules)}–{text}"
    is_more = any(char in _MORE for char in quantity)
    return rules["more"].replace("#", currency + text) if is_more else currency + text


def _laid_out(quantity: str, rules: Rules) -> str:
    fits = ((compiled(pattern).fullmatch(quantity), form) for pattern, form in rules["layouts"])
    parts, form = next(fit for fit in fits if fit[0])
    values = (_spelled(value(part, rules), rules) for part in parts.groups())
    return str(form.translate(dict(zip(b"ab", values, strict=False))))


def _spelled(number: Decimal, rules: Rules) -> str:
    word = ""
    for power, name in rules["scales"]:
        if number >= 10**power and number % 10 ** (power - 2) == 0:
            number, word = number / 10**power, name
            break
    decimal, group = rules["target_separators"]
    group = "" if rules["target_myriads"] or number < 10_000 else group  # 两千零八 may be a year
    return f"{number.normalize():,f}".translate({ord("."): decimal, ord(","): group}) + word
