"""What is shipped holds the whole package. `./dev package` also installs it in every way, with its dependencies."""

import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def build(kind, source, into):
    command = [sys.executable, "-m", "hatchling", "build", "--target", kind, "--directory", into]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    return next(Path(into).iterdir())


def test_a_wheel_built_from_the_sdist_has_every_file_of_the_package(tmp_path):
    with tarfile.open(build("sdist", ROOT, tmp_path / "sdist")) as sdist:
        assert not [name for name in sdist.getnames() if "/.tools/" in name or "/.venv/" in name]
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)
        sdist.extractall(tmp_path / "source")

    with zipfile.ZipFile(build("wheel", next((tmp_path / "source").iterdir()), tmp_path / "wheel")) as wheel:
        shipped = {name for name in wheel.namelist() if name.startswith("headrace/")}

    source = (path for path in (ROOT / "src/headrace").rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert shipped == {path.relative_to(ROOT / "src").as_posix() for path in source}
