import os

import pytest

from knntools.result_store import ResultStore, compute_fingerprint


def test_each_result_is_one_file_that_another_store_loads(tmp_path):
    directory = tmp_path / "results"
    store = ResultStore(directory)
    assert store.load("a") is None and not directory.exists()
    store.save("a", {"score": 1})
    store.save("a", {"score": 2})
    store.save("b", {"name": "Zoë"})
    assert sorted(path.name for path in directory.iterdir()) == ["a.json", "b.json"]
    assert ResultStore(directory).load("a") == {"score": 2}
    assert ResultStore(directory).load("b") == {"name": "Zoë"}


@pytest.mark.parametrize("content", [b"", b'{"score": ', b"5", b"null", b"[]", b"\xff"])
def test_damaged_result_is_none(tmp_path, content):
    (tmp_path / "a.json").write_bytes(content)
    assert ResultStore(tmp_path).load("a") is None


def test_result_is_none_if_the_directory_is_a_file(tmp_path):
    (tmp_path / "results").touch()
    assert ResultStore(tmp_path / "results").load("a") is None


def test_failed_save_keeps_the_previous_result(tmp_path, monkeypatch):
    def raise_disk_error(descriptor):
        raise OSError("disk full")

    store = ResultStore(tmp_path)
    store.save("a", {"score": 1})
    monkeypatch.setattr(os, "fsync", raise_disk_error)
    with pytest.raises(OSError, match="disk full"):
        store.save("a", {"score": 2})
    assert store.load("a") == {"score": 1}


def test_fingerprint_is_stable():
    # Stored results are named by their fingerprints, so a change would invalidate all of them.
    assert compute_fingerprint(1, "a", [None]) == "3dc2aca083c4ab24914ca51ec3411b8d"
