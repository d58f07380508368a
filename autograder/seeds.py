"""The course's secret seed."""

import re
import secrets

_PLACEHOLDER = re.compile(
    r"|x+|0+|none|null|todo|tbd|example|(my|your|the|a)?(secret|seed|secretseed)(here)?"
    r"|(change|replace)(me|this|it)?|(replacethiswith)?alongrandomtext"
)


def new_seed() -> str:
    return secrets.token_hex(16)


def is_placeholder(seed: int | str) -> bool:
    """Empty, or left as a template has it. Spaces and punctuation do not count."""
    return isinstance(seed, str) and bool(
        _PLACEHOLDER.fullmatch(re.sub(r"[\W_]", "", seed.lower()))
    )
