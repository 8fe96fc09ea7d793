from textwrap import dedent

import pytest

from headrace.config import load
from headrace.model.refusal import BadInput

SMALLEST = {"version": "1", "products": "{shop: {repo: .}}", "teams": "{dev: {agent: claude}}"}


@pytest.fixture
def loaded(tmp_path):
    """Loads bytes as they are, or text with the required keys that it leaves out added at its end."""

    def loaded(source=""):
        if isinstance(source, str):
            text = dedent(source).lstrip("\n")
            rest = [f"{key}: {value}" for key, value in SMALLEST.items() if f"\n{key}:" not in f"\n{text}"]
            source = "\n".join([text, *rest]).encode()
        (tmp_path / "headrace.yaml").write_bytes(source)
        return load(tmp_path / "headrace.yaml")

    return loaded


@pytest.fixture
def errors(loaded, tmp_path):
    """The lines of the refusal, each starting with its line number."""

    def errors(source):
        with pytest.raises(BadInput) as refused:
            loaded(source)
        assert refused.value.code == "bad-config"
        return refused.value.message.replace(f"{tmp_path}/headrace.yaml:", "").splitlines()

    return errors
