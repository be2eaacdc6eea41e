"""All of a table that play does not change. It follows from the rules, so every seat may have it."""

from functools import cached_property
from typing import Any

from rulekit.engine.phrases import capital
from rulekit.engine.rules import Rules
from rulekit.ir.types import Int, Kind, bounds
from rulekit.model.data import Member
from rulekit.present.parts import part_of
from rulekit.report import palette
from rulekit.table import faces
from rulekit.table.appearance import Appearance, ink_on
from rulekit.table.boards import Boards
from rulekit.table.furniture import Furniture, Item
from rulekit.table.pieces import Pieces
from rulekit.table.values import Values


class Stage:
    """Raises `RulesError` for a fault in code that only the pictures run."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.appearance = rules, Appearance(rules)
        self.values, self.furniture = Values(rules), Furniture(self.appearance)
        self.pieces = Pieces(self.appearance, self.furniture.on_board)
        pose = self.values.probes.pose(discreet=True)
        self.boards = Boards(self.appearance, pose, self.pieces.screened) if rules.model.boards else None

    @cached_property
    def is_open(self) -> bool:
        """Whether all seats always see the same."""
        program = self.rules.program
        return not program.has_secrets and all(slots.visible in ("all", "nobody") for slots in program.variables)

    def members(self, kind: Kind) -> list[Member]:
        return [Member(kind, number) for number in range(1, len(kind.members) + 1)]

    def face(self, member: Member) -> faces.Face:
        return faces.face_of(self.appearance, member, self.values.changing)

    @cached_property
    def cards(self) -> list[faces.Face]:
        return [self.face(card) for deck in self.rules.model.decks.values() for card in self.members(deck.kind)]

    @cached_property
    def backs(self) -> list[faces.Face]:
        return [faces.back_of(self.appearance, name) for name in self.rules.model.decks]

    def data(self) -> dict[str, Any]:
        """For the page's script."""
        model, appearance, furniture = self.rules.model, self.appearance, self.furniture
        everything = [member for kind in model.kinds.values() for member in self.members(kind)]
        dice = {die.member.number: (appearance.name(die.member), isinstance(die.type, Int)) for die in model.dice}
        return {
            "seats": [part_of(model.player, seat + 1) for seat in range(model.player_count)],
            "things": {part_of(member.kind, member.number): self._thing(member) for member in everything},
            "items": [self._item(item) for item in furniture.items],
            "tiles": [
                {
                    "title": appearance.title(kind.name),
                    "members": [
                        [part_of(kind, one.number), furniture.owner_of_tile(one)] for one in self.members(kind)
                    ],
                }
                for kind in furniture.tiles
            ],
            "sheets": [
                {
                    "title": appearance.title(sheet.kind.name),
                    "rows": [part_of(sheet.kind, member.number) for member in self.members(sheet.kind)],
                    "columns": sheet.columns,
                    "lengths": sheet.lengths,
                }
                for sheet in furniture.sheets
            ],
            "copies": {
                part_of(deck, value): part_of(deck, deck.face(value))
                for deck in (one.kind for one in model.decks.values())
                for value in range(len(deck.members) + 1, len(deck.names) + 1)
            },
            "scored": bool(model.end.score),
            "dice": dice,
            "board": self.boards and self.boards.geometry(),
        }

    def _thing(self, member: Member) -> dict[str, Any]:
        appearance, model, furniture = self.appearance, self.rules.model, self.furniture
        thing: dict[str, Any] = {"name": appearance.name(member), "doc": appearance.prose.doc(member)}
        if member.kind is model.space:
            return {key: value for key, value in thing.items() if value}
        colour = appearance.colour(member)
        thing |= {"colour": colour, "ink": ink_on(colour), "symbol": appearance.symbol(member)}
        thing["picture"] = appearance.picture(appearance.look(member))
        thing |= {"pips": appearance.pips(member), "cells": appearance.cells(member)}
        if appearance.index(member):
            thing["rank"] = palette.constants(model, member).get("rank")
            thing["rank"] = thing["rank"] if type(thing["rank"]) is int else None
        if member.kind not in appearance.decks and member.kind not in (model.player, model.board, model.direction):
            face = self.face(member)
            numbers = [one for one in (face.cost, *face.numbers) if one]
            thing |= {"tags": face.tags, "numbers": [[one.attribute, one.label, one.value] for one in numbers]}
            thing["doc"] = face.text if member.kind in furniture.tiles else thing["doc"]
        return {key: value for key, value in thing.items() if value}

    def _item(self, item: Item) -> dict[str, Any]:
        slots, declared = item.slots, self.rules.model.variables
        same = (one for one in declared if one.name == slots.name and (one.owner is slots.owner or not slots.owner))
        found: dict[str, Any] = {
            "key": item.key,
            "form": item.form,
            "home": item.home,
            "label": item.label,
            "symbol": item.symbol,
        }
        found |= {"thing": item.thing, "doc": next((one.doc for one in same), ""), "name": slots.name}
        if item.form == "gauge":
            found |= {"ends": bounds(slots.type), "seat": item.instances[0] if slots.owner else None}
        if item.form in ("row", "pile") and isinstance(slots.type, Kind):
            found |= {"deck": slots.type.name, "ordered": slots.shape == "pile"}
            deck, _, role = slots.name.partition(".")
            if not slots.owner and deck == slots.type.name and (role or len(self.rules.model.decks) == 1):
                plain = {"": "Draw pile", "discards": "Discards", "in_play": "In play"}.get(role, capital(role))
                found["label"] = self.appearance.looks.of(slots.name).label or plain
        return found
