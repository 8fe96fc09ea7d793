import pytest

from headrace.config import identity


@pytest.mark.parametrize(
    "spelling",
    [
        "https://github.com/acme/shop",
        "https://me@GitHub.com/Acme/Shop.git/",
        "git@github.com:acme/shop.git",
        "github.com:/acme/shop",
        "ssh://git@ssh.github.com:443/acme/shop.git",
    ],
)
def test_every_spelling_of_a_remote_has_one_identity(spelling):
    assert identity(spelling) == "github.com/acme/shop"


def test_every_spelling_of_a_folder_has_one_identity(tmp_path):
    shop = tmp_path / "my shop"
    shop.mkdir()
    (tmp_path / "link").symlink_to(shop)
    spellings = ["my shop/", "./my shop/.git", "link", "link/../my shop", str(shop), shop.as_uri()]
    assert {identity(spelling, tmp_path) for spelling in spellings} == {str(shop)}


def test_different_repositories_differ():
    repos = ["https://a.example/x/y", "https://b.example/x/y", "https://a.example/x/z", "/a.example/x/y", "./a:b"]
    assert len({identity(repo) for repo in repos}) == len(repos)
