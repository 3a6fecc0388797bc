"""The stored format of a set's checks: JSON, compressed with zlib and encoded as Base64."""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any

FORMAT = 1
# A separate version, so that an older knnlib rejects the checks instead of ignoring the files.
FORMAT_WITH_DATA_FILES = 2


def pack_checks(checks: list[dict[str, Any]], data_files: Mapping[str, str] | None = None) -> str:
    """Compress checks and encoded data files into one line of text for a notebook."""
    content = {"format": FORMAT, "checks": checks}
    if data_files:
        content |= {"format": FORMAT_WITH_DATA_FILES, "data_files": data_files}
    text = json.dumps(content, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def unpack_checks(packed: str) -> tuple[dict[str, dict[str, Any]], dict[str, str]]:
    """Invert `pack_checks`. Return the checks by exercise name, and the data files."""
    try:
        content = json.loads(zlib.decompress(base64.b64decode(packed)))
    except (ValueError, zlib.error):
        raise ValueError(
            "The cell that loads the checks was modified. Copy it from the original notebook."
        ) from None
    if content["format"] not in (FORMAT, FORMAT_WITH_DATA_FILES):
        raise ValueError(f"These checks have format {content['format']}. Upgrade knnlib.")
    return {check["name"]: check for check in content["checks"]}, content.get("data_files", {})
