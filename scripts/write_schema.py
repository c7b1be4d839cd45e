"""Writes the JSON Schema of the settings that ships in the package."""

import json
from pathlib import Path

import urlhygiene
from urlhygiene.settings import schema

if __name__ == "__main__":
    path = Path(urlhygiene.__file__).with_name("settings.schema.json")
    path.write_text(json.dumps(schema.json_schema(), indent=2) + "\n")
