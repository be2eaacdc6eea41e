"""The board of Fabulantis: which fields meet in each rotation, and what follows from that."""

from itertools import product

import networkx as nx

from rulekit.document import Files
from rulekit.engine.rules import Setting
from rulekit.testing.playing import play_scenarios
from rulekit.testing.scenarios import read_scenarios

CHAINS = ["lake in1 in2 in3 in4 in5 in6", "out1 out2 portal out3 start creature", "ta tb tc", "td te"]
# For a fixed field, and the shift to its arm: the turntable's field that meets it in each rotation.
MEETS = {
    ("out1", 0): "ta te - td tc tb",
    ("bridge", 0): "tc tb ta te - td",
    ("in6", 0): "td tc tb ta te -",
    ("bridge", -1): "- td tc tb ta te",
}


def field(name, arm):
    return name if name == "lake" else f"{name}_{arm % 6}"


def board(rotations):
    """The turntables beyond those given meet nothing."""
    graph = nx.Graph()
    for arm in range(6):
        graph.add_node(field("bridge", arm))
        for chain in CHAINS:
            nx.add_path(graph, [field(name, arm) for name in chain.split()])
    for (arm, rotation), ((fixed, shift), row) in product(enumerate(rotations), MEETS.items()):
        if (name := row.split()[rotation]) != "-":
            graph.add_edge(field(fixed, arm + shift), field(name, arm))
    return graph


def test_the_rules_file_has_this_board_in_every_rotation():
    text = ""
    for offset in range(6):
        rotations = [(arm + offset) % 6 for arm in range(6)]
        text += f"turned {offset}:\n  given: |\n    for t in table:\n      t.rotation = (t.k + {offset}) % 6\n"
        text += "  steps:\n    - expect: |\n"
        # The arms are alike, so one is enough to show, with the bridge on its other side.
        for name, around in board(rotations).adjacency():
            if name.endswith("_0") or name in ("lake", "bridge_5"):
                tests = [f"len(neighbours({name})) == {len(around)}", *(f"{n} in neighbours({name})" for n in around)]
                text += f"        {' and '.join(tests)}\n"
    scenarios = read_scenarios("t.yaml", Files.of({"t.yaml": text}))
    assert [verdict.failure for verdict in play_scenarios(Setting("fabulantis"), scenarios, "auto")] == [None] * 6


def test_all_rotations_differ_and_none_leads_straight_across():
    boards = [board([rotation]) for rotation in range(6)]
    assert len({frozenset(map(frozenset, graph.edges)) for graph in boards}) == 6
    assert not any(nx.has_path(graph, "out1_0", "in6_0") for graph in boards)


def test_nobody_is_shut_in_for_good():
    # A figure keeps its field while the turntables turn, so it can use the paths of one rotation after another.
    every = nx.compose_all(board([rotation] * 6) for rotation in range(6))
    assert len(every) == 109 and nx.is_connected(every)


def test_no_cycle_is_as_short_as_a_route():
    # A cycle over four turntables or more has at least 18 fields anyway. A route has 6 pips and jumps 5 figures.
    assert min(nx.girth(board(rotations)) for rotations in product(range(6), repeat=3)) >= 18 > 6 + 5
