import functools

import pytest

from tests.forges.bench import Bench
from tests.forges.hosted import shop
from tests.forges.people import GiteaSite, GitHubSite, Site
from tests.forges.servers import gitea, github

__all__ = ["gitea", "github", "shop"]


@pytest.fixture(params=["github", "gitea"])
def site(request, tmp_path):
    """Each hosted forge in turn, unless the test names others."""
    if request.param == "git":
        return Site(tmp_path)
    kind = {"github": GitHubSite, "gitea": GiteaSite}[request.param]
    return kind(request.getfixturevalue(request.param), tmp_path)


@pytest.fixture
def connect(site, tmp_path):
    """Each call is a fresh start of headrace, with the same mirror."""
    return functools.partial(Bench, site, tmp_path)
