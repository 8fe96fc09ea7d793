import pytest

from headrace.config import find
from headrace.model.refusal import BadInput


def test_the_option_comes_before_the_variable_and_that_before_the_search_upward(tmp_path):
    cwd = tmp_path / "a" / "b"
    cwd.mkdir(parents=True)
    for name in ("headrace.yml", "a/b/option.yaml", "a/b/variable.yaml"):
        (tmp_path / name).touch()
    env = {"HEADRACE_CONFIG": "variable.yaml"}
    assert find("option.yaml", env, cwd) == cwd / "option.yaml"
    assert find(None, env, cwd) == cwd / "variable.yaml"
    assert find(None, {}, cwd) == find(str(tmp_path), env, cwd) == tmp_path / "headrace.yml"


def test_a_named_config_that_is_missing_never_falls_back_to_another(tmp_path):
    (tmp_path / "headrace.yaml").touch()
    with pytest.raises(BadInput, match="HEADRACE_CONFIG names"):
        find(None, {"HEADRACE_CONFIG": "absent.yaml"}, tmp_path)


def test_with_no_config_it_offers_init(tmp_path):
    with pytest.raises(BadInput, match="headrace init"):
        find(None, {}, tmp_path)


def test_both_spellings_in_one_folder_are_refused(tmp_path):
    (tmp_path / "headrace.yaml").touch()
    (tmp_path / "headrace.yml").touch()
    with pytest.raises(BadInput, match="both"):
        find(None, {}, tmp_path)
