"""Where the app and its samples are, in a clone and in an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
APP_ROOT = PACKAGE / "_app" if (PACKAGE / "_app").is_dir() else PACKAGE.parent
SAMPLE_DATA = APP_ROOT / "sample_data"
