from tests.agents.real import cli_env, model  # noqa: F401
