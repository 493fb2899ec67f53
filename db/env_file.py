"""Read `.env`, which other programs share. Their lines matter only if they hide one of ours."""

import re
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from db.errors import SettingsError

PREFIX = "REVSUM_"
_OUR_LINE = re.compile(rf"^[ \t]*(?:export[ \t]+)?({PREFIX}\w+)", re.IGNORECASE | re.MULTILINE)
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")


def read_env_file() -> dict[str, str]:
    """The settings that it gives a value, by their names in lower case and without the prefix."""
    path = Path(".env").absolute()
    try:
        text = path.read_text("utf-8-sig", errors="surrogateescape")
    # A virtual environment may have that name.
    except (FileNotFoundError, IsADirectoryError):
        return {}
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.")

    settings = {}
    for name, value in dotenv_values(stream=StringIO(_sound_lines(text, path))).items():
        if value and name.upper().startswith(PREFIX):
            if _STRAY_BYTE.search(value):
                raise SettingsError(f"{path}: {name} is not UTF-8 text. Save the file as UTF-8.")
            settings[name[len(PREFIX) :].lower()] = value
    return settings


def _sound_lines(text: str, path: Path) -> str:
    sound = []
    for binding in parse_stream(StringIO(text)):
        source, line = binding.original
        line += source[: len(source) - len(source.lstrip())].count("\n")
        # An open quote runs on to the next one, over whatever lines lie between.
        for name in _OUR_LINE.findall(source):
            if name != binding.key:
                raise SettingsError(
                    f"{path}, line {line}: this line is not NAME=value, or leaves a quote open, "
                    f"so {name} cannot be read. Mend the line."
                )
        if not binding.error:
            sound.append(source)
    return "".join(sound)
