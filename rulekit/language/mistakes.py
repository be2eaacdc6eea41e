"""Say why the parser is stuck, in a designer's words. Each function knows one slip; the first to fit is reported."""

import re
from itertools import pairwise

from rulekit.diagnostics import Problem, Span, closest, did_you_mean, listing
from rulekit.language import habits, repairs, traps
from rulekit.language.reader import Stuck
from rulekit.language.tokens import ENDS_VALUE, LAYOUT, Lexer, Token

_OPENS_BLOCK = frozenset({"IF", "ELIF", "ELSE", "FOR", "WHILE", "REPEAT", "AS", "CHOOSE"})
_STARTS_STATEMENT = _OPENS_BLOCK | {"LET", "BREAK", "CONTINUE", "RETURN", "YIELD", "SAY", "TALLY"}
_ENDS_STATEMENT = ENDS_VALUE | {"TEXT", "BREAK", "CONTINUE"}
_CONTINUES_LINE = frozenset({"and", "or", "where", "+", "-", "*", "/", "."})
_LONG_LINE = "A statement ends with its line. To go on in the next, put the value or condition in round brackets."
_FORMS = {
    "LET": "let total = 0",
    "FOR": "for p in players:",
    "REPEAT": "repeat 3:",
    "AS": "as each of players:",
    "CHOOSE": "choose lay(card in me.hand)",
    "SAY": 'say "{me} has {me.gold} gold" to me',
    "TALLY": "tally steals += 1",
}
# Three words or more, or two and a full stop, with no sign of code among them.
_SENTENCE = re.compile(r"[^\W\d]\w*(?: [\w'’]+(?:[,.!]? [\w'’]+)+[.!]?| \w+[.!])")
_SHOWN = {"IN": "in", "ASSIGN": "=", "ELSE": "else", "COLON": ":", "COMMA": ",", "CLOSE": ")", "CLOSE_SQUARE": "]"}


def explain(stuck: Stuck) -> Problem:
    for check in (
        _unclosed_bracket,
        _indentation,
        _end_statement,
        _english,
        _foreign_phrase,
        repairs.if_as_filter,
        _joined_lines,
        repairs.misspelt_keyword,
        repairs.reserved_name,
        _equals_sign,
        _misplaced_text,
        _missing_colon,
        _misplaced_statement,
        _misplaced_punctuation,
    ):
        if problem := check(stuck):
            return problem
    return _missing(stuck) or _unexpected(stuck)


def _at(stuck: Stuck, code: str, message: str, hint: str) -> Problem:
    return Problem.at(stuck.token.span, code, message, hint)


def _short(token: Token) -> str:
    return token.text if len(token.text) <= 40 else f"{token.text[:40]}..."


def _quoted(token: Token) -> str:
    return f"`{_short(token)}`"


def _follows(stuck: Stuck, *kinds: str) -> bool:
    return tuple(token.kind for token in stuck.line[-len(kinds) :]) == kinds


def _unclosed_bracket(stuck: Stuck) -> Problem | None:
    """Line breaks are free in brackets, so the parser stops well after one that is left open."""
    if not stuck.lexer.brackets:
        return None
    lexer = Lexer(stuck.lexer.scalar, stuck.lexer.goal, stuck.lexer.start, stuck.lexer.end)
    try:
        for token in lexer:
            if token.start >= stuck.token.start and not lexer.brackets:
                return None
    except Problem as problem:
        if problem.diagnostic and problem.diagnostic.code in ("E105", "E010"):
            return problem
    return None


def _indentation(stuck: Stuck) -> Problem | None:
    above = stuck.above
    if stuck.accepted == {"INDENT"}:
        message = "nothing is indented under this `:`"
        hint = "Indent the lines that belong to it. To do nothing there, write `pass`."
        return Problem.at(above[-1].span, "E106", message, hint)
    if stuck.token.kind != "INDENT":
        return None
    if stuck.token.span.text in _CONTINUES_LINE:
        return _at(stuck, "E106", "this line cannot continue the one above", _LONG_LINE)
    is_option = stuck.accepted == {"NAME", "DEDENT"} and all(token.kind != "COLON" for token in above)
    if is_option or [token.text for token in above] == ["choose", "secretly"]:
        end = above[-1].span
        return _colon_needed(Span(end.source, end.end, end.end))
    hint = "Line it up with the line above. Only a line that ends in `:` starts an indented block."
    return _at(stuck, "E106", "this line is indented too far", hint)


def _end_statement(stuck: Stuck) -> Problem | None:
    starts_statement = len(stuck.line) == 1 or _follows(stuck, "COLON", "NAME")
    if not starts_statement or stuck.line[-1].text.lower() != "end" or stuck.token.kind != "NAME":
        return None
    end, word = stuck.line[-1], stuck.token.text
    if stuck.lexer.goal != "block":
        return _statement_for_value(end)
    if end.text != "end":
        hint = did_you_mean(f"end {word}", ["end turn", "end game"], "Did you mean `end`?")
        return Problem.at(end.span, "E102", f"`{end.text}` is written in small letters", hint)
    hint = did_you_mean(word, ["turn", "game"], "Write `end turn` or `end game`.")
    return _at(stuck, "E102", f"`end` is followed by `turn` or `game`, not by {_quoted(stuck.token)}", hint)


def _line(stuck: Stuck) -> tuple[str, int]:
    """The text of the line that stopped the parser, and the place in it."""
    text, at = stuck.lexer.scalar.text, stuck.token.start
    start = stuck.line[0].start if stuck.line else at
    return text[start : stuck.lexer.end].partition("\n")[0].partition("#")[0].rstrip(), at - start


def _english(stuck: Stuck) -> Problem | None:
    if not stuck.line or not (hint := habits.phrase_hint(*_line(stuck))):
        return None
    token = stuck.line[-1] if stuck.line[-1].text == "%" else stuck.token
    return Problem.at(token.span, "E101", f"{_quoted(token)} does not belong here", hint)


def _foreign_phrase(stuck: Stuck) -> Problem | None:
    token, line = stuck.token, stuck.line
    if token.kind == "OPEN" and [word.kind for word in line] == ["CHOOSE"] and stuck.lexer.goal == "block":
        return _at(stuck, "E101", "a verb is missing after `choose`", f"Write it as in `{_FORMS['CHOOSE']}`.")
    if token.kind == "IF" and len(line) == 1 and line[0].kind == "ELSE":
        return Problem.at(line[0].span, "E102", "`else if` is one word", "Did you mean `elif`?")
    if token.text == "is" and "COMPARE" in stuck.accepted:
        return _at(stuck, "E103", "the rules language has no `is`", "Write `==`, or `!=` for `is not`.")
    if _follows(stuck, "MINUS", "MINUS") and line[-2].end == line[-1].start:
        span = stuck.lexer.scalar.span_of(line[-2].start, line[-1].end)
        return Problem.at(span, "E103", "the rules language has no `--`", "To count down by one, write `-= 1`.")
    if token.kind == "PLUS" and "NUMBER" in stuck.accepted:
        hint = "Leave it out. To add to a variable, write `+=`."
        return _at(stuck, "E103", "a value cannot start with `+`", hint)
    if [word.text for word in line] == ["for", "each"] and token.kind == "NAME":
        return Problem.at(line[1].span, "E101", "`each` does not belong here", f"Write `for {token.text} in ...`.")
    if [word.text for word in line] == ["as", "each"] and repairs.mends(stuck, token, f"of {token.text}"):
        return _at(stuck, "E101", "`of` is missing after `each`", "Write `as each of players:`.")
    return None


def _joined_lines(stuck: Stuck) -> Problem | None:
    if stuck.lexer.goal != "block":
        return None
    for before, token in pairwise([*stuck.line, stuck.token]):
        two_statements = before.kind in _ENDS_STATEMENT and token.kind in _STARTS_STATEMENT | {"NAME", "NOT"}
        apart = two_statements or before.kind == "COLON"
        if apart and not token.level and stuck.lexer.starts_joined_line(before, token):
            if closest(token.text, ["where"]) and repairs.mends(stuck, token, "where"):
                return None
            return traps.joined_lines(stuck.lexer.scalar, token.span)
    return None


def _equals_sign(stuck: Stuck) -> Problem | None:
    token = stuck.token
    if token.text == "==" and stuck.accepted == {"ASSIGN"}:
        return _at(stuck, "E103", "`==` compares, and does not set a value", "Write `=`.")
    if token.kind == "FOR" and token.level:
        # In `any(x = 3 for x in xs)`, the start passes for a named argument.
        ends = (sign for sign in reversed(stuck.line) if sign.level < token.level or sign.kind in ("ASSIGN", "COMMA"))
        token = next(ends)
    if token.kind == "ASSIGN" and "COMPARE" in stuck.accepted:
        return Problem.at(token.span, "E103", "`=` sets a value, and does not compare", "To compare, write `==`.")
    return None


def _misplaced_text(stuck: Stuck) -> Problem | None:
    if stuck.token.kind == "TEXT":
        hint = 'Write a name without quotes, as in `card.suit == hearts`. To tell the players, write `say "..."`.'
        return _at(stuck, "E111", "text in quotes can only follow `say`", hint)
    if stuck.accepted == {"TEXT"}:
        hint = 'Write it as in `say "{me} has {me.gold} gold"`, with no brackets round it.'
        return _at(stuck, "E112", "`say` needs a text in quotes", hint)
    if _follows(stuck, "TEXT"):
        hint = 'Put values into the text in braces, as in `say "{me} wins"`. A quote inside it is written `\\"`.'
        return _at(stuck, "E112", "only `to` and a player can follow the text of `say`", hint)
    return None


def _colon_needed(span: Span) -> Problem:
    return Problem.at(
        span, "E104", "a `:` is missing here", "Add `:`, and indent what belongs to it on the lines below."
    )


def _missing_colon(stuck: Stuck) -> Problem | None:
    token = stuck.token
    if "COLON" not in stuck.accepted:
        return None
    if token.text in ("then", "do"):
        return _at(stuck, "E104", f"a `:` is needed in place of `{token.text}`", f"Replace `{token.text}` with `:`.")
    if token.kind == "NEWLINE":
        return _colon_needed(token.span)
    if repairs.mends(stuck, token, f": {token.text}"):
        return _at(stuck, "E104", f"a `:` is missing before {_quoted(token)}", "Add `:` where the condition ends.")
    return None


def _statement_for_value(token: Token) -> Problem:
    hint = "Only a value can stand here. Put the statements in a function, and call that."
    if token.kind == "IF":
        hint = "To pick one of two values, write `a if condition else b`."
    elif token.kind == "RETURN":
        hint = "Leave out `return`, and write the value alone."
    elif token.kind == "CHOOSE":
        hint = "Give `choose` a line of its own. After `choose lay(card in me.hand)`, the pick is called `card`."
    return Problem.at(token.span, "E101", f"`{token.text}` starts a statement, but a value is needed here", hint)


def _misplaced_statement(stuck: Stuck) -> Problem | None:
    token, in_block = stuck.token, stuck.lexer.goal == "block"
    if in_block and not stuck.line and token.kind in ("ELSE", "ELIF"):
        owners = "`if` or `choose`" if token.kind == "ELSE" else "`if`"
        hint = f"Indent it exactly as far as its {owners}, with no other statement between them."
        return _at(stuck, "E106", f"this `{token.text}` belongs to no {owners}", hint)
    if in_block and not stuck.line and stuck.accepted <= {"NAME", "DEDENT"}:
        hint = "Each line under `choose:` is a verb, as in `lay(card in me.hand):`, with its statements below it."
        return _at(stuck, "E101", f"{_quoted(token)} cannot start an option", hint)
    if token.kind in _OPENS_BLOCK and _follows(stuck, "COLON"):
        return _at(stuck, "E101", f"`{token.text}` needs a line of its own", "Move it to the next line, and indent it.")
    if token.kind == "FOR" and token.level:
        hint = "Put it in square brackets of its own, as in `[p.gold for p in players]`."
        return _at(stuck, "E101", "a list with `for` needs square brackets here", hint)
    if token.kind in _STARTS_STATEMENT - {"ELSE", "ELIF"} and "NUMBER" in stuck.accepted:
        return _statement_for_value(token)
    if in_block and not stuck.line and token.text in _CONTINUES_LINE:
        return _at(stuck, "E101", f"a statement cannot start with `{token.text}`", _LONG_LINE)
    return None


def _misplaced_punctuation(stuck: Stuck) -> Problem | None:
    token, line = stuck.token, stuck.line
    hint = None
    if token.kind == "COLON" and stuck.lexer.goal == "signature":
        hint = "Put a space between a parameter and its type, as in `pay(amount int)`."
    elif token.kind == "COLON" and token.level:
        hint = "Name an argument with `=`, as in `count=3`. A range is written `1..6`."
    elif token.kind == "COLON" and line and line[0].kind == "CHOOSE":
        hint = "Go on below a one-line `choose` with no `:` or indent. For several options, write `choose:` above them."
    elif token.kind == "COLON" and "INCREASE" in stuck.accepted:
        hint = "To set a variable, write `=`. If this line is meant as a YAML key, indent it less than the code."
    elif token.text == "to" and "DOTS" in stuck.accepted:
        hint = "A range has two dots, as in `1..6`."
    elif token.text == "times" and line and line[0].kind == "REPEAT":
        hint = _example(stuck)
    elif token.kind == "COMMA" and "COMPARE" in stuck.accepted:
        hint = "Put a list in square brackets, and each statement on a line of its own."
    elif token.kind == "NOT" and "NUMBER" in stuck.accepted:
        hint = "Put `not` and its condition in round brackets. To say that two values differ, write `!=`."
    elif _follows(stuck, "AT") or _follows(stuck, "AT", "PLUS") or _follows(stuck, "AT", "MINUS"):
        message = "`@` needs a sign and a number"
        return _at(stuck, "E101", message, "Write `name@+1` for the next copy, or `name@-1` for the one before.")
    return _at(stuck, "E101", f"`{token.text}` does not belong here", hint) if hint else None


def _example(stuck: Stuck) -> str | None:
    if stuck.lexer.goal == "signature":
        return "A function is declared as in `pay(who Player, amount) -> bool`."
    form = _FORMS.get(stuck.line[0].kind) if stuck.line else None
    return f"Write it as in `{form}`." if form else None


def _missing(stuck: Stuck) -> Problem | None:
    token, accepted = stuck.token, stuck.accepted
    place = f" after {_quoted(stuck.line[-1])}" if stuck.line else ""
    if "NUMBER" in accepted:
        hint = _LONG_LINE if token.kind == "NEWLINE" and stuck.line[-1].text in _CONTINUES_LINE else None
        if token.kind in LAYOUT or stuck.line:
            return _at(stuck, "E101", f"a value is missing{place}", hint or "Add a number, a name or a condition.")
    elif "NAME" in accepted:
        return _at(stuck, "E101", f"a name is missing{place}", _example(stuck) or "Add the name.")
    elif "ELSE" in accepted:
        return _at(stuck, "E101", f"`else` is missing{place}", "A value with `if` is written `a if condition else b`.")
    elif len(accepted) == 1 and (sign := _SHOWN.get(min(accepted))):
        return _at(stuck, "E101", f"`{sign}` is missing{place}", _example(stuck) or f"Add `{sign}`.")
    return None


def _unexpected(stuck: Stuck) -> Problem:
    token = stuck.token
    signs = [sign for kind, sign in _SHOWN.items() if kind in stuck.accepted and kind not in ("IN", "ASSIGN")]
    starts_value = token.kind in ("NAME", "NUMBER", "CONSTANT")
    if stuck.line and stuck.line[0].kind == "NAME" and _SENTENCE.fullmatch(_line(stuck)[0]):
        hint = "Words for the players go under `doc`. A rule is code, as in `me.gold += 2`, and a name has no spaces."
    elif starts_value and len(stuck.line) == 1 and stuck.line[0].kind == "NAME" and stuck.lexer.goal != "signature":
        one, other = _short(stuck.line[0]), _short(token)
        hint = f"A name has no spaces in it, as in `{one}_{other}`, and a call has brackets, as in `{one}({other})`."
    elif token.kind == "NAME" and len(stuck.line) == 2 and _follows(stuck, "CHOOSE", "NAME"):
        one, other = _short(stuck.line[1]), _short(token)
        hint = f"A verb has no spaces in it, as in `{one}_{other}`. Arguments go in brackets: `{one}({other} in ...)`."
    elif starts_value and "COMPARE" in stuck.accepted and stuck.lexer.goal != "signature":
        between = "a comma or an operator" if "COMMA" in stuck.accepted else "an operator"
        hint = f"Put {between}, such as `+` or `and`, in front of it."
    else:
        hint = _example(stuck) or (f"Remove it, or write {listing(signs, 'or')} first." if signs else "Remove it.")
    return _at(
        stuck, "E101", f"{_quoted(token)} does not belong here" if token.text else "the code ends too soon", hint
    )
