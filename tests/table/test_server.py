"""A table on loopback, spoken to as its page does."""

import asyncio
import json
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from support import rules_text
from tables import served
from tornado.websocket import websocket_connect

import rulekit
from rulekit.engine.replays import Replay, read_replay


class Client:
    """`heard` has the text of every message."""

    def __init__(self, link):
        self.loop, self.heard = asyncio.new_event_loop(), []
        self.socket = self._do(lambda: websocket_connect(f"{link.replace('http', 'ws', 1)}/socket"))
        self.last = self.read()

    def _do(self, start):
        async def run():
            return await asyncio.wait_for(start(), 60)

        return self.loop.run_until_complete(run())

    def read(self):
        self.heard.append(text := self._do(self.socket.read_message))
        message = text and json.loads(text)
        self.last = message if message and "edition" in message else getattr(self, "last", None)
        return message

    def until(self, test):
        while not test(self.last):
            self.read()
        return self.last

    def ask(self, request):
        self._do(lambda: self.socket.write_message(request if isinstance(request, str) else json.dumps(request)))
        return self.read()

    def act(self, move):
        return self.ask({"do": "act", "step": self.last["step"], "move": move})


def get(table, path, **headers):
    with closing(HTTPConnection("127.0.0.1", table.port, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_only_a_seats_link_is_served_and_only_under_the_tables_own_name(tmp_path):
    with served("tic_tac_toe", "human,random", tmp_path / "g.json", names=["table.example"]) as table:
        own, bots = (f"/{token}" for token in table.host.tokens)
        assert [get(table, own, **extra)[0] for extra in ({}, {"Host": "table.example"})] == [200, 200]
        for path in ("/", "/g.json", bots, own[:-1], f"{own}+", f"{own}/../g.json", f"{own}/table.css", "/%ff"):
            assert get(table, path)[0] in (400, 404)
        for path in (own, f"{own}/socket"):
            assert get(table, path, Host="other.example")[0] == 403
            assert get(table, path, Origin="http://other.example")[0] == get(table, path, Origin="null")[0] == 403
        assert 429 in {get(table, "/nothing")[0] for _ in range(1500)}
        assert get(table, own)[0] == 200


def test_bad_requests_are_answered_and_change_nothing(tmp_path):
    with served("tic_tac_toe", "human", tmp_path / "g.json") as table:
        first, second = Client(table.link(0)), Client(table.link(1))
        assert "not your move" in second.act("mark a1")["refused"]
        for request in (
            "",
            "[]",
            "[" * 5000,
            {"do": "act"},
            {"do": "act", "step": 0, "move": [1]},
            {"do": "look", "seat": 1},
        ):
            assert "does not understand" in first.ask(request)["refused"]
        assert "not over" in first.ask({"do": "again"})["refused"]
        assert first.act(["Space:1"])["step"] == 1
        assert "moved on" in first.ask({"do": "act", "step": 0, "move": ["Space:1"]})["refused"]
        assert first.ask("x" * 20_000) is None
        assert read_replay(tmp_path / "g.json").steps == [("p1", "mark a1")]


def test_two_games_that_differ_in_secrets_send_a_seat_the_same_bytes(tmp_path, bundled):
    """In the second, p2 and p3 hold each other's cards, and p2 passes others. p1 plays up to the first trick."""
    state = bundled("hearts").start(chance="manual")
    cards = [str(action) for action in state.actions()]
    hands, heard = [cards[n::4] for n in range(4)], []
    for name, dealt in ("a", hands), ("b", [hands[0], hands[2], hands[1], hands[3]]):
        state = bundled("hearts").start(chance="manual")
        for card in [card for hand in dealt for card in hand][:-1]:
            state.apply(card)
        (tmp_path / f"{name}.json").write_text(Replay.of(state).text())
        with served("hearts", "human", tmp_path / f"{name}.json") as table:
            clients = [Client(table.link(seat)) for seat in range(4)]
            for seat, client in enumerate(clients):
                for card in dealt[seat][-3:]:
                    client.until(lambda message: message["prompt"])
                    client.ask({"do": "note", "frame": 0, "text": f"I hold {card}"})
                    client.act(f"give {card}")
            clients[0].until(lambda message: message["step"] == 12)
            assert "cannot play" in clients[0].act(["pack:5"])["refused"]
            heard.append([get(table, f"/{table.host.tokens[0]}"), *clients[0].heard])
            assert clients[1].heard[0] != clients[2].heard[0]
    assert heard[0] == heard[1] and len(heard[0]) > 15


def test_a_shared_screen_shows_no_secret_until_one_player_looks(tmp_path):
    with served("kuhn_poker", "human", tmp_path / "g.json") as table:
        client = Client(table.link(0, 1))
        assert (
            "frames" not in client.last
            and "not your move" in client.ask({"do": "act", "step": 0, "move": "bet"})["refused"]
        )
        assert client.ask({"do": "look", "seat": 0})["frames"] == Client(table.link(0)).last["frames"]
        assert client.act("bet")["prompt"] is None
        assert client.ask({"do": "look", "seat": 1})["prompt"]


COUNTING = """
    name: Count
    state: {game: {total: 0..99}}
    turn: |
      choose add(n in 1..3)
      total += n
    end: {when: total > 20}
"""


def test_saving_the_rules_reloads_the_table(tmp_path):
    path, save = tmp_path / "count.yaml", tmp_path / "g.json"
    path.write_text(rules_text(COUNTING))
    with served(path, "human", save) as table:
        client = Client(table.link(0, 1))
        for move in ("add 1", "add 3", "add 2"):
            client.act(move)

        def after(old, new, expected):
            path.write_text(rules_text(COUNTING).replace(old, new))
            return client.until(lambda message: expected in (message["notice"] or {}).get("text", ""))["notice"]

        error = after("total += n", "totl += n", "totl")
        assert error["sort"] == "error" and "count.yaml:6:3" in error["text"] and str(tmp_path) not in error["text"]
        assert client.act("add 1")["step"] == 4
        after("> 20", "> 30", "allow every move")
        assert "total > 30" in read_replay(save).rules and len(read_replay(save).steps) == 4
        assert "after move 1 of 4: `add 3` is not an action" in after("1..3", "1..2", "part from")["text"]
        assert (len(read_replay(save).steps), len(read_replay(tmp_path / "g-1.json").steps)) == (1, 4)


@pytest.mark.slow
def test_a_trained_bot_plays_and_new_rules_do_not_wait_for_it(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEKIT_EFFORT", "0.005")
    path, rules = tmp_path / "count.yaml", rules_text(COUNTING).replace("total > 20", "total > 20, rank: me.seat")
    path.write_text(rules)
    rulekit.train(path, tmp_path / "old.bot", jobs=1)
    for bot, ending in ("learned", "learned"), (str(tmp_path / "old.bot"), "mcts"):
        path.write_text(rules)
        with served(path, ["human", bot], tmp_path / f"{ending}.json", backend="native") as table:
            client = Client(table.link(0))
            client.act("add 1")
            assert client.until(lambda message: message["step"] == 2)["names"] == ["human", bot]
            assert client.ask({"do": "hint", "step": 2})["hint"]["move"].startswith("add")
            path.write_text(rules.replace("> 20", "> 30"))
            loaded = client.until(lambda message: "allow every move" in (message["notice"] or {}).get("text", ""))
            assert loaded["names"] == ["human", "mcts"]
            last = client.until(lambda message: "learned" in message["names"] or "other" in message["notice"]["text"])
            assert last["names"] == ["human", ending] and str(tmp_path) not in last["notice"]["text"]
            client.act("add 1")
            assert client.until(lambda message: message["prompt"])["step"] == last["step"] + 2


def test_the_table_listens_where_it_is_told_and_only_there(tmp_path):
    with socket.socket() as trial:
        try:
            trial.bind(("127.0.0.2", 0))
        except OSError:
            pytest.skip("this machine has one loopback address only")
    words = ["play", "pig", "--bots", "human", "--no-open", "--host", "127.0.0.2", "--backend", "interpreter"]
    with subprocess.Popen([sys.executable, "-m", "rulekit", *words], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            link = next(line.split()[1] for line in process.stdout if line.startswith(b"  p1")).decode()
            assert link.startswith("http://127.0.0.2:") and Client(link).act("roll")["step"] == 1
            # The port is still free on the usual address.
            with socket.socket() as other:
                other.bind(("127.0.0.1", urlsplit(link).port))
        finally:
            process.kill()


@pytest.mark.parametrize(("game", "move"), [("pig", "roll"), ("tic_tac_toe", "mark b2"), ("kuhn_poker", "bet")])
def test_a_position_is_saved_as_a_scenario_that_passes(game, move, tmp_path, command):
    with served(game, "human", tmp_path / "g.json") as table:
        client = Client(table.link(0))
        client.act(move)
        for frame in (0, 1, 99):
            assert "g.test.yaml" in client.ask({"do": "scenario", "frame": frame})["told"]
    done = command("test", game, "--scenarios", "g.test.yaml", "-n", 0, "--json", "--backend", "interpreter")
    assert [one["passed"] for one in done.json["scenarios"]] == [True] * 3


def test_killing_the_server_loses_nothing(tmp_path, command):
    def start():
        words = ["play", "tic_tac_toe", "--bots", "human", "--no-open", "--save", "g.json", "--backend", "interpreter"]
        process = subprocess.Popen(
            [sys.executable, "-m", "rulekit", *words], cwd=tmp_path, stdout=subprocess.PIPE, text=True
        )
        return process, next(line.split()[1] for line in process.stdout if line.startswith("  p1"))

    process, link = start()
    try:
        client = Client(link)
        client.act("mark b2")
        notes = client.ask({"do": "note", "frame": 1, "text": "the centre"})["notes"]
        process.kill()
        process.communicate()
        process, again = start()
        message = Client(again).last
    finally:
        process.kill()
        process.communicate()
    assert (again, len(message["frames"]), message["notes"]) == (link, 2, notes)
    assert link.startswith("http://127.0.0.1:") and link.rpartition("/")[2] not in (tmp_path / "g.json").read_text()
    assert command("replay", "g.json", "--html", "g.html").status == 0
    assert "the centre" in (tmp_path / "g.html").read_text()


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["--bots", "human,nobody"], "no bot called"),
        (["--bots", "human,random,random"], "3 bots for 2 players"),
        (["--url", "table.example"], "not the address of a site"),
        (["--host", ""], "is empty"),
        (["--save", "notes.txt"], "replay"),
        (["--save", "pig.json"], "another game"),
    ],
)
def test_wrong_usage_is_explained(command, tmp_path, words, told):
    (tmp_path / "notes.txt").write_text("mine")
    command("run", "pig", "--set", "target=1", "--save", "pig.json")
    done = command("play", "tic_tac_toe", "--no-open", "--backend", "interpreter", *words)
    assert done.status == 2 and told in done.err and (tmp_path / "notes.txt").read_text() == "mine"


def test_a_port_or_a_game_that_is_taken_is_explained(command, tmp_path):
    with served("pig", "human", tmp_path / "g.json") as table:
        done = command("play", "pig", "--no-open", "--backend", "interpreter", "--port", table.port)
        twice = command("play", "pig", "--no-open", "--backend", "interpreter", "--save", "g.json")
    assert done.status == 2 and "another `--port`" in done.err
    assert twice.status == 2 and "another table is playing" in twice.err
