import pytest

from tests.git.scene import Scene


@pytest.fixture(autouse=True)
def personal_config(tmp_path, monkeypatch):
    """The person's global git config, which starts empty."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT", "GIT_SSH", "GIT_SSH_COMMAND"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "*")
    return tmp_path / ".gitconfig"


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


@pytest.fixture
def bare(tmp_path):
    return Scene(tmp_path, bare=True)
