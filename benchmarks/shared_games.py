"""The bundled games that OpenSpiel also has, and the settings under which both play the same game.

lockstep.py checks that they do.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Shared:
    """`openspiel` is for `pyspiel.load_game`; `players` and `params` are for `rulekit.load`."""

    openspiel: str
    players: int | None = None
    params: dict = field(default_factory=dict)

    @property
    def in_python(self):
        """Whether OpenSpiel's game is written in Python, so that its speed says nothing about the C++ engine."""
        return self.openspiel.startswith("python_")


def _in_turns(game):
    return f"turn_based_simultaneous_game(game={game})"


_HOLDEM = (
    "universal_poker(betting=nolimit,bettingAbstraction=fullgame,numPlayers=3,numRounds=4,numSuits=4,numRanks=13,"
    "numHoleCards=2,numBoardCards=0 3 1 1,blind=1 2 0,firstPlayer=3 1 1 1,stack=20 30 40)"
)

SHARED = {
    "amazons": Shared("amazons"),
    "backgammon": Shared("backgammon"),
    "battleship": Shared("battleship(allow_repeated_shots=false,num_shots=100)"),
    "blackjack": Shared("blackjack"),
    "breakthrough": Shared("breakthrough"),
    "checkers": Shared("checkers"),
    "chess": Shared("chess"),
    "clobber": Shared("clobber"),
    "connect_four": Shared("connect_four"),
    "crazy_eights": Shared("crazy_eights(players=2)"),
    "dominoes": Shared("python_block_dominoes"),
    "dots_and_boxes": Shared("dots_and_boxes(num_rows=3,num_cols=3)"),
    "euchre": Shared("euchre"),
    "gin_rummy": Shared("gin_rummy"),
    "go": Shared("go(board_size=19)", params={"size": 19}),
    "go_fish": Shared("go_fish"),
    "gomoku": Shared("gomoku"),
    "goofspiel": Shared(_in_turns("goofspiel(num_cards=13)"), params={"rounds": 13}),
    "hanabi": Shared("hanabi"),
    "hearts": Shared("hearts(qs_breaks_hearts=false)", params={"limit": 1}),
    "hex": Shared("hex"),
    "holdem": Shared(_HOLDEM),
    "kalah": Shared("mancala"),
    "kuhn_poker": Shared("kuhn_poker"),
    "leduc_poker": Shared("leduc_poker"),
    "liars_dice": Shared("liars_dice(numdice=5)"),
    "lines_of_action": Shared("lines_of_action"),
    "nim": Shared("nim"),
    "nine_mens_morris": Shared("nine_mens_morris"),
    "oh_hell": Shared("oh_hell(num_tricks_fixed=10)"),
    "oshi_zumo": Shared(_in_turns("oshi_zumo(min_bid=1)")),
    "oware": Shared("oware"),
    "pig": Shared("pig"),
    "reversi": Shared("othello"),
    "spades": Shared("spades"),
    "tic_tac_toe": Shared("tic_tac_toe"),
    "ultimate_tic_tac_toe": Shared("ultimate_tic_tac_toe"),
}
