"""A symbol for a name, so that a game with no `looks` has some pictures: `wolf` gets a wolf, and `gold` a coin."""

import re
from functools import cache

from rich.emoji import Emoji, NoEmoji

SUITS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
CHESSMEN = {"king": "♚", "queen": "♛", "rook": "♜", "bishop": "♝", "knight": "♞", "pawn": "♟"}
# Words of games that are not the name of an emoji, or that name the wrong one.
_WORDS = """
    🪙 gold coin money penny copper silver cash stake pot chip | 💰 sack treasure chest loot
    💎 gem jewel ruby crystal | ❤️ life lives health hp | ⭐ score point vp victory fame glory
    ⚔️ attack strength battle duel raid militia | 🛡️ defence defense armour armor guard ward warden
    💥 damage wound outbreak blast | 🔮 mana magic | ⚡ energy action haste bolt storm surge
    🪵 wood timber lumber log | 🪨 stone ore quarry boulder golem | 🧱 clay kiln
    🌾 grain wheat field farm harvest | 🐑 wool pasture | 🍞 food bakery | ⛏️ mine miner
    🔨 smith smithy workshop forge | 🌲 forest woods | 🌳 tree oak grove orchard | 🌊 sea tide lake river flood
    💧 water well | ⛰️ hill | 🏝️ cove isle | 🔥 flame ember cinder wildfire firebolt lava magma burnt
    🐉 drake wyrm | 🐕 hound | 🧟 ghoul husk | 💀 crypt lich | 👻 wraith spirit spectre shade
    🧙 witch wizard sorcerer | 👹 troll giant titan behemoth | 🐦 crow raven | 👑 king | 👸 queen | 🃏 jack joker
    🏹 archer hunter | 🗡️ assassin rogue bandit thief | 🕵️ spy smuggler | 📦 crate cargo
    🏠 cottage home estate | 🏘️ village town | 🏰 tower fort fortress | 🏪 market shop stall | ✂️ shears
    🦪 pearl | 📜 contract decree quest | 👷 worker | 🧪 cure | 🌿 herb | 🦠 blight plague rot | 🚂 railway
    🪤 trap | 🐔 hen | 💥 hit | 🥕 carrot | 🎃 pumpkin | 🫘 bean | 🍓 berry | 🍋 lemonade | 🏺 vase | 🖼️ painting
    🏛️ hall | 🌳 coppice copse | 🐟 pond | 🪚 carpenter | 🧱 mason | 🍺 inn | 💤 tapped exhausted | 🔗 captive
    🗝️ rescue | 👣 advance | ⏳ skip | 🔄 swap | 🌀 portal | 🦅 griffin | 🐎 pegasus cavalry | 🥁 drummer
    🤹 juggler | 🐙 kraken | 🐋 leviathan | 🦌 stag elk | ⛵ harbour harbor port dock | ⛪ chapel temple
    🕊️ gull | 🚢 galleon shipyard | ⛵ sloop | 🧭 pilot scout | 💣 cannon | ☠️ pirate | 👮 officer | 🔧 breaker
    🩹 healer | 🎓 scholar sage | 🔮 oracle omen | 🌊 undertow current
    🦄 unicorn | 🧀 cheese | 🕰️ clock | 🏇 knight | 💡 insight | 🌱 sapling growth | 🐍 viper | 📿 priest
    💀 doom dead | 🏬 warehouse | 🪓 axe | 🚫 deny counterspell | 🩸 siphon drain vampire
"""
_KNOWN = {
    word: symbol for group in re.split(r"[|\n]", _WORDS) for symbol, *words in [group.split() or [""]] for word in words
}
# Plain words that happen to name an emoji.
_MISLEADING = re.compile(r".{1,2}|end|top|new|back|free|cool|soon|sos|abc|beginner")


@cache
def symbol_for(name: str) -> str:
    """The last word that has a symbol decides, as it is mostly the noun. Empty if none has."""
    for word in reversed(re.findall(r"[a-z]+", name.lower())):
        for form in (word, word.removesuffix("s")):
            if symbol := _KNOWN.get(form) or _emoji(form):
                return symbol
    return ""


def _emoji(word: str) -> str:
    try:
        text = "" if _MISLEADING.fullmatch(word) else str(Emoji(word))
    except NoEmoji:
        return ""
    # Longer ones are flags, keycaps and joined people.
    return f"{text}\ufe0f" if len(text) == 1 and ord(text) >= 0x2600 else ""
