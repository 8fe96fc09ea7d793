"""The styles and scripts. Their address changes with their content, so a browser may keep them for good."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

FOLDER = Path(__file__).with_name("static")
ADDRESS = "/static/" + sha256(b"".join(path.read_bytes() for path in sorted(FOLDER.iterdir()))).hexdigest()[:12]
# The page that asks for the token can fetch nothing, so it carries these in itself.
DOOR_STYLE, MARK = (Markup((FOLDER / name).read_text()) for name in ("base.css", "mark.svg"))
DOOR_STYLE_DIGEST = "sha256-" + b64encode(sha256(DOOR_STYLE.encode()).digest()).decode()
