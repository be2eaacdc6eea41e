"""Damaged rules, sheets, replays and saved bots. Each function tries one, and says what became of it or raises."""

import csv
import io
import json
import re
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import openpyxl
from corpus.agreement import same
from corpus.chunks import all_chunks
from soaking import damage
from support import ROOT

import rulekit
from rulekit.backends.native.build.toolchain import find_compiler
from rulekit.backends.native.emit import module
from rulekit.bots.policies import BadBots
from rulekit.checks import check
from rulekit.cli.terminal import narration
from rulekit.diagnostics import printable
from rulekit.diagnostics.text import render
from rulekit.document import Files, UnknownGame, bundled_games
from rulekit.engine.replays import BadReplay, Replay, read_replay
from rulekit.engine.rerun import Rerun
from rulekit.engine.rules import Rules, Setting
from rulekit.ir.fingerprint import fingerprint
from rulekit.ir.statements import Watch
from rulekit.model import SettingError

_INNARDS = re.compile("Token|jsonschema|[Ll]ark|<unicode string>|object at 0x")
_built = set()


def examine(files, builds=True):
    """What validates must load and play, and the C compiler must take its code. One in ten is also played as C."""
    found = check("game.yaml", Files.of(files)).diagnostics
    for one in found:
        assert one.hint and render(one) and not _INNARDS.search(one.message + one.hint), one
    if any(one.severity == "error" for one in found):
        return "refused"
    rules = Rules(Setting("game.yaml", files=Files.of(files)), "native")
    if (program := fingerprint(rules.program)) in _built:
        return "valid, and the same program as an earlier one"
    _built.add(program)
    backends, chance = [rules.interpreter, *[rules.backend] * (builds and len(_built) % 10 == 0)], Random(1)
    if builds and len(backends) == 1:
        source = module.source(rules.program, [], stepping=len(_built) % 2)
        subprocess.run([*find_compiler().command, "-fsyntax-only", "-w", "-xc", "-"], input=source.encode(), check=True)
    machines = [backend.start(1, False, Watch.EVENTS) for backend in backends]
    for _ in range(30):
        same([(one.status, one.take_events()) for one in machines], "what happens")
        if not (options := same([one.options() for one in machines], "the list of options")):
            break
        answer = chance.choice(options)
        for machine in machines:
            machine.step(answer)
    return "valid, and played on both back ends" if len(backends) > 1 else "valid, and its C compiles"


def _examples():
    pages = sorted((ROOT / "docs").glob("*.md"))
    pattern = re.compile(r"^```yaml\n(.*?)^```$", re.DOTALL | re.MULTILINE)
    return [text for page in pages for text in pattern.findall(page.read_text(encoding="utf-8"))]


@cache
def _sound_rules():
    """The bundled games, the manual's examples and the corpus. The short ones come up most, since they are quick."""
    texts = [path.read_text(encoding="utf-8") for path in bundled_games().values()]
    texts += [*_examples(), *(chunk.text.lstrip() for chunk in all_chunks() if chunk.is_valid)]
    texts = [text for text in texts if "rulekit: 1" in text and not re.search(r"\.csv|extends: .*\.yaml", text)]
    return texts, [1 / (max(len(text), 500) + 3000 * ("extends" in text)) ** 2 for text in texts]


def rules(chance):
    (text,) = chance.choices(*_sound_rules())
    if chance.random() < 0.1:
        return examine({"game.yaml": damage.damaged_bytes(text.encode(chance.choice(["utf-8", "utf-16"])), chance)})
    return examine({"game.yaml": damage.damaged_text(text, chance)})


_SHEET_GAME = """rulekit: 1
decks: {units: {cards: cards.csv}}
state: {Player: {gold: int}}
turn: |
  let card = discard(units)
  me.gold += card.cost if card.type == beast or flying in card.keywords else card.power
  card.on_play
end: {when: len(units) == 0, rank: me.gold}
"""
_ROWS = [
    ["Name", "Qty", "Type", "Cost", "Power", "Keywords", "Text", "On play", "Notes"],
    ["Sky Scout", "4", "Soldier", "1", "1", "flying, haste", "Gain 1.", "me.gold += 1", ""],
    ["Pike Guard", "6", "Soldier", "2", "3", "", "", "", "too dull?"],
    ["Cave Troll", "2", "Beast", "4", "6", "", "Slow, but strong.", "if me.gold > 2: me.gold -= self.cost", ""],
]


@cache
def _sound_workbook():
    return _workbook(_ROWS)


def _workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        cells = [re.sub("[\x00-\x08]", "", cell) for cell in row]
        book.active.append([int(cell) if re.fullmatch("[0-9]{1,9}", cell) else cell or None for cell in cells])
    book.save(out := io.BytesIO())
    return out.getvalue()


def sheets(chance):
    game, rows, way = _SHEET_GAME, damage.damaged_rows(_ROWS, chance), chance.random()
    if way < 0.3:

        def change(name, member):
            return damage.damaged_text(member.decode(), chance).encode()

        book = damage.damaged_archive(_sound_workbook(), chance, change) if way < 0.15 else _workbook(rows)
        book = damage.damaged_bytes(book, chance) if way > 0.25 else book
        return examine({"game.yaml": game.replace("cards.csv", "cards.xlsx"), "cards.xlsx": book})
    csv.writer(out := io.StringIO(), delimiter=chance.choice(",,;\t")).writerows(rows)
    content = out.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]), "replace")
    return examine({"game.yaml": game, "cards.csv": damage.damaged_bytes(content, chance) if way > 0.7 else content})


@cache
def _sound_replay(name):
    state, chance = rulekit.load(name, backend="interpreter").start(1), Random(1)
    while not state.over and len(state.history) < 25:
        state.apply(chance.choice(state.actions()))
    return Replay.of(state).text()


@cache
def _rules_of(text, players, params):
    return Rules(Replay("", text, players, dict(params), []).setting(), "interpreter")


def replays(chance):
    names = "kuhn_poker", "pig", "tic_tac_toe", "goofspiel", "nim", "crazy_eights"
    text = _sound_replay(*chance.choices(names, [20, 20, 20, 20, 20, 1]))
    document, way = json.loads(text), chance.random()
    if way < 0.4:
        document["steps"] = damage.damaged_json(document["steps"], chance)
    content = json.dumps(damage.damaged_json(document, chance) if way > 0.4 else document).encode()
    Path("game.json").write_bytes(damage.damaged_bytes(text.encode(), chance) if way > 0.75 else content)
    try:
        replay = read_replay("game.json")
        rerun = Rerun(replay, _rules_of(replay.rules, replay.players, tuple(replay.params.items())), None)
    except (BadReplay, SettingError, UnknownGame, rulekit.RulesError) as error:
        assert printable(str(error)).encode(), repr(error)
        return "refused"
    json.dumps(narration.document(rerun.state, None, None), allow_nan=False)
    return "told up to a step that the rules do not allow" if rerun.parted else "told"


@cache
def _sound_bot(name):
    game = rulekit.load(name, backend="native")
    rulekit.train(game, "sound.bot", effort=0.002, jobs=1)
    return game, Path("sound.bot").read_bytes()


def _damaged_array(name, member, chance):
    array = np.load(io.BytesIO(member))
    if chance.random() < 0.1:
        return damage.damaged_bytes(member[:128], chance) + member[128:]
    if name.startswith("head"):
        array = np.frombuffer(json.dumps(damage.damaged_json(json.loads(array.tobytes()), chance)).encode(), np.uint8)
    elif chance.random() < 0.5 and array.size:
        with np.errstate(all="ignore"):
            odd = np.array(chance.choice([-1, 0, 1, 2**31 - 1, -(2**31), 9999, np.nan, np.inf])).astype(array.dtype)
        array.flat[chance.randrange(array.size)] = odd
    else:
        cast = array.astype(chance.choice([np.int8, np.int64, np.float64, np.complex64, array.dtype.newbyteorder()]))
        shapes = array[:-1], array[:0], array.T, array[None], array.flatten(), array.sum(), np.concatenate([array] * 2)
        array = chance.choice([cast, array[::-1], *shapes])
    np.save(out := io.BytesIO(), array)
    return out.getvalue()


def bots(chance):
    game, content = _sound_bot(chance.choice(["pig", "kuhn_poker", "tic_tac_toe", "goofspiel"]))
    if chance.random() < 0.4:
        content = damage.damaged_bytes(content, chance)
    else:
        content = damage.damaged_archive(content, chance, lambda name, member: _damaged_array(name, member, chance))
    Path("damaged.bot").write_bytes(content)
    with suppress(BadBots):
        assert rulekit.simulate(game, 1, seed=1, bots=["damaged.bot"], jobs=1)["outcomes"]["error"] == 0
        return "played"
    return "refused"
