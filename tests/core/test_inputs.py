from pathlib import Path

import pytest

from stembench import inputs
from stembench.errors import BadInput
from stembench.store import Store

NAMES = ["d/a.txt", "d/b[1].csv", "d/deep/c.txt", "d/.hidden", "d/_SUCCESS", "d2/e.txt", "d2/_f"]


@pytest.fixture
def root(location):
    for name in NAMES:
        Store(location).files.write(name, b"words\n")
    return location


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("d/a.txt", ["d/a.txt"]),
        ("d/b[1].csv", ["d/b[1].csv"]),
        ("d", ["d/a.txt", "d/b[1].csv", "d/deep/c.txt"]),
        ("d/", ["d/a.txt", "d/b[1].csv", "d/deep/c.txt"]),
        ("d2", ["d2/_f", "d2/e.txt"]),
        ("d/*.txt", ["d/a.txt"]),
        ("d/**/*.txt", ["d/a.txt", "d/deep/c.txt"]),
        ("d*/*.txt", ["d/a.txt", "d2/e.txt"]),
    ],
)
def test_a_path_means_the_same_on_disk_and_on_s3(root, path, expected):
    found = inputs.find(f"{root}/{path}", Path())
    assert [file.location for file in found] == [f"{root}/{name}" for name in expected]


def test_the_start_of_a_name_is_not_the_name(root):
    with pytest.raises(BadInput, match="no such"):
        inputs.find(f"{root}/d/a", Path())
