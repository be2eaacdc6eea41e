"""The frames that one seat is sent. Each holds its narration, and what has changed in the scene since the last.

They are made from that seat's sight and narration alone, so two games that it cannot tell apart give the same frames.
"""

from bisect import bisect_right
from functools import cache
from typing import Any

from rulekit.backends.machine import Event
from rulekit.engine.phrases import spaced
from rulekit.engine.views import Sight, build_sight, instances, sees
from rulekit.ir.program import Slots
from rulekit.ir.statements import Status
from rulekit.ir.types import Bool, Kind
from rulekit.present.parts import part_of
from rulekit.present.story import Story
from rulekit.table import copies, standings
from rulekit.table.reel import Moment, Reel
from rulekit.table.stage import Stage

Scene = dict[str, Any]
_MOST_OPTIONS, _MOST_GLIMPSES = 16, 3


class Film:
    """With the seat None, the referee's. With `options`, a frame lists what the seat could choose."""

    def __init__(self, stage: Stage, reel: Reel, seat: int | None, options: bool = False) -> None:
        self._stage, self._reel, self._seat, self._options = stage, reel, seat, options
        self._rules, self._word = stage.rules, stage.appearance.word
        self._zones = {
            (item.slots, item.instances[0]): item.key for item in stage.furniture.items if item.form in ("row", "pile")
        }
        self._narrator = self._story(0)
        self._frames: list[dict[str, Any]] = []
        self._scene: Scene = {}
        # After each moment: the number of frames, of events told, and of turns.
        self._marks: list[tuple[int, int, int]] = []

    def _story(self, turns: int) -> Story:
        return Story(self._rules, None if self._seat is None else [self._seat], turns, self._word)

    def frames(self) -> list[dict[str, Any]]:
        """All of them, up to where the reel is now."""
        for moment in self._reel.moments[len(self._marks) :]:
            told = self._marks[-1][1] if self._marks else 0
            if self._seat is None or not moment.secret:
                self._add(moment, told)
                told = moment.events
            self._marks.append((len(self._frames), told, self._narrator.turns))
        return self._frames

    def frame_at(self, steps: int) -> int:
        """The last frame that so many steps had led to."""
        count = bisect_right(self._reel.moments, steps, hi=len(self._marks), key=lambda moment: moment.steps)
        return max(self._marks[count - 1][0] - 1, 0) if count else 0

    def steps_at(self, frame: int) -> int:
        pairs = zip(self._reel.moments, self._marks, strict=False)
        return next((moment.steps for moment, mark in pairs if mark[0] > frame), len(self._reel.steps))

    def cut(self) -> None:
        """Follows a cut of the reel."""
        del self._marks[len(self._reel.moments) :]
        count, _, turns = self._marks[-1] if self._marks else (0, 0, 0)
        self._narrator = self._story(turns)
        del self._frames[count:]
        merged = {key: value for frame in self._frames for key, value in frame["set"].items()}
        self._scene = {key: value for key, value in merged.items() if value is not None}

    def _hears(self, audience: int) -> bool:
        return self._seat is None or bool(audience >> self._seat & 1)

    def _add(self, moment: Moment, told: int) -> None:
        start = told
        for end, zones in self._glimpses(self._reel.events[told : moment.events]) if self._frames else ():
            quiet = {"turn": None, "options": None}
            self._emit({**self._scene, **zones, **quiet}, start, told + end, pause=False)
            self._frames[-1]["glimpse"], start = True, told + end
        kept = {key: value for key, value in self._scene.items() if key.startswith(("said", "roll", "last"))}
        self._emit({**kept, **self._look(moment)}, start, moment.events, moment.machine.status != Status.CHANCE)

    def _emit(self, scene: Scene, start: int, end: int, pause: bool) -> None:
        happened = self._happened(self._reel.events[start:end])
        scene = {key: value for key, value in {**scene, **happened}.items() if value is not None}
        changes = {key: value for key, value in scene.items() if self._scene.get(key) != value}
        changes.update({key: None for key in self._scene if key not in scene})
        # The same roll or move twice is still news.
        changes.update({key: value for key, value in happened.items() if value is not None})
        says = self._narrator.news(self._reel.events, start, end, self._reel.forced, pause)
        self._frames.append({"says": says, "set": changes})
        self._scene = scene

    def _glimpses(self, events: list[Event]) -> list[tuple[int, Scene]]:
        """A card can be laid and taken away with no pause between, as the last of a trick is. These frames show it."""
        sites, found = self._rules.program.sites, list[tuple[int, Scene]]()
        zones: dict[str, list[int]] = {}
        arrived: set[str] = set()
        for place, (number, values) in enumerate(events):
            site = sites[number]
            if site.kind in ("shuffle", "gather", "turn") or len(found) == _MOST_GLIMPSES:
                break
            ends = [(slots, n) for slots, n in zip(site.types, values, strict=False) if isinstance(slots, Slots)]
            if site.kind != "move":
                continue
            card, (source, target) = values[2] * self._hears(values[3]), (self._zones.get(end, "") for end in ends)
            if source in arrived:
                found.append((place, {key: cards.copy() for key, cards in zones.items()}))
                arrived.clear()
            if source and (cards := zones.setdefault(source, list(self._scene.get(source, ())))):
                deck = ends[0][0].type
                alike = (one for one in cards if isinstance(deck, Kind) and deck.face(one) == card)
                cards.remove(next(alike, 0 if 0 in cards else cards[0]))
            if target:
                cards = zones.setdefault(target, list(self._scene.get(target, ())))
                cards.insert(0 if ends[1][0].shape == "pile" else len(cards), card * sees(*ends[1], self._seat))
                arrived.update([target] if card and ends[1][0].visible == "all" else [])
        return found

    def _happened(self, events: list[Event]) -> Scene:
        """The last roll, what each player last chose, and the things that the last choice named."""
        rules, scene = self._rules, Scene()
        for number, values in events:
            kind = rules.program.sites[number].kind
            if kind == "choice":
                player, action, audience = values
                verb, heard = rules.vocabulary.verb_of(action), self._hears(audience)
                pairs = zip(verb.arguments, verb.decode(action), strict=True) if heard else ()
                named = [part_of(one.type, n) for one, numbers in pairs for n in numbers if isinstance(one.type, Kind)]
                scene[f"said{player - 1}"] = self._narrator.action(action) if heard else "chose in secret"
                scene["last"] = {"seat": player - 1, "things": named}
            elif kind == "roll":
                player, die, audience, outcome = values
                source = rules.vocabulary.source_of(outcome)
                faces = source.values[outcome - source.first] if self._hears(audience) else None
                shown = ["?"] if faces is None else [self._word(source.type, face) for face in faces]
                things = [part_of(source.type, face) for face in faces or ()] if isinstance(source.type, Kind) else []
                scene[f"roll{die}"] = {"seat": player - 1, "faces": shown, "things": things}
        return scene

    def _look(self, moment: Moment) -> Scene:
        stage, discreet = self._stage, self._seat is not None
        sight = build_sight(self._rules.program, moment.machine, self._seat)
        entries = cache(sight.entries)
        scene: Scene = {item.key: stage.furniture.value(item, entries(item.slots)) for item in stage.furniture.items}
        scene["turn"], scene["locals"] = sight.player, self._locals(sight)
        scene["phase"] = spaced(sight.phase) if sight.phase and len(self._rules.model.phases) > 1 else None
        scene["result"] = standings.final(stage, moment, discreet)
        if self._options and sight.player is not None and self._seat in (None, sight.player):
            options = moment.machine.options()
            more = [f"and {len(options) - _MOST_OPTIONS:,} more"] * (len(options) > _MOST_OPTIONS)
            scene["options"] = [*map(self._narrator.action, options[:_MOST_OPTIONS]), *more]
        scene.update(standings.running(stage, moment, discreet))
        in_play = copies.by_zone(sight)
        for (slots, instance), key in self._zones.items() if in_play else ():
            scene[key] = in_play.get(instances(slots)[instance].name, scene[key])
        scene.update({f"m{key}": marks for key, marks in copies.marks(stage.appearance, sight).items()})
        for kind, value in self._in_view(scene) if stage.values.changing else ():
            scene[f"v{part_of(kind, value)}"] = stage.values.of(kind, value, moment.probes, discreet) or None
        if stage.boards:
            picture, pose = stage.boards.picture, moment.probes.pose(discreet)
            scene.update(stage.pieces.seen_in(sight))
            scene.update({f"a{n}": pose.angles.get(pivot.part, 0) for n, pivot in enumerate(picture.layout.pivots)})
            scene.update({f"w{n}": path.state_in(pose) for n, path in enumerate(picture.paths) if path.conditions})
        return scene

    def _in_view(self, scene: Scene) -> list[tuple[Kind, int]]:
        furniture = self._stage.furniture
        kinds = [*furniture.tiles, *(sheet.kind for sheet in furniture.sheets)]
        found = [(kind, number) for kind in kinds for number in range(1, len(kind.members) + 1)]
        for (slots, _), key in self._zones.items():
            found += [(slots.type, card) for card in scene[key] if card] if isinstance(slots.type, Kind) else []
        return list(dict.fromkeys(found))

    def _locals(self, sight: Sight) -> list[list[str]] | None:
        found = []
        for name, (type, stored) in sight.named().items():
            items = stored if isinstance(stored, tuple) else [stored]
            words = [("no", "yes")[item] if isinstance(type, Bool) else self._word(type, item) for item in items]
            found.append([spaced(name), ", ".join(words) or "nothing"])
        return found or None
