"""Every generated file."""

import json
from pathlib import Path

from .asyncapi import asyncapi
from .reference import reference
from .schema import schema
from .vectors import vectors

ROOT = Path(__file__).parents[1]


def generated() -> dict[str, str]:
    """What each file should hold, by its path in the repository."""
    return {
        "protocol/schema.json": json.dumps(schema(), indent=2) + "\n",
        "protocol/asyncapi.yaml": asyncapi(),
        "docs/reference/messages.md": reference(),
        **{f"protocol/vectors/{name}": text for name, text in vectors().items()},
    }
