"""Writing a file so that the old one stays until the new one is complete."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """An empty file that is as private as the old one, and replaces it if the block ends well.

    A device or a pipe cannot be replaced, and is given as it is.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        yield path
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    old = target.stat() if target.exists() else None
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        yield draft
        if old:
            with suppress(OSError, AttributeError):
                os.chown(draft, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
            # What the old file's group could do is not for another group.
            strangers = 0 if draft.stat().st_gid == old.st_gid else stat.S_IRWXG
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(old.st_mode) & ~strangers)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
