"""The pre-commit hook: `rulekit validate` on those of the given files that are rules."""

import os
import subprocess
import sys

from rulekit.document.recognising import is_rules, text_of


def _is_other_file(argument: str) -> bool:
    return os.path.isfile(argument) and not is_rules(argument, text_of(argument))


def main(arguments: list[str]) -> int:
    """Arguments that are no files are options for `validate`."""
    kept = [argument for argument in arguments if not _is_other_file(argument)]
    if not any(map(os.path.isfile, kept)):
        return 0
    return subprocess.call([sys.executable, "-P", "-m", "rulekit", "validate", *kept])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
