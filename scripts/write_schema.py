"""Writes the JSON Schema of the settings that ships in the package."""

import json
from pathlib import Path

from urlhygiene import settings

if __name__ == "__main__":
    path = Path(settings.__file__).with_name("settings.schema.json")
    path.write_text(json.dumps(settings.json_schema(), indent=2) + "\n")
