"""Extract the axes from all answers, and cache each result so that an interrupted run resumes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from knnlib.classroom.extraction import extractor, models
from knnlib.classroom.extraction.extractor import Reading
from knnlib.exceptions import import_optional_dependency
from knnlib.matching import AXES
from knntools.result_store import ResultStore, compute_fingerprint

CACHE_VERSION = 1
# A saved result, or the temporary file of a save that was killed.
_CACHE_FILE_NAME = re.compile(r"[0-9a-f]{32}\.json|\.[0-9a-f]{32}\.part")

ExtractedAxes = dict[str, Reading]  # the score and evidence of one answer, by axis name


def extract_axes(
    texts: Sequence[str], cache_directory: Path, model: str, topic_model: str
) -> list[ExtractedAxes]:
    """Return the extracted axes of each text, and show a progress bar.

    A cached result is reused only for the same text, rubric, models and revisions. No model is
    loaded if every result is cached. Call `delete_cache` after saving the results.
    """
    tqdm = import_optional_dependency("tqdm", "extract").tqdm
    store = ResultStore(cache_directory)
    model_ids = [_identify_model(model), _identify_model(topic_model)]
    key_by_text = {
        text: compute_fingerprint(CACHE_VERSION, extractor.RUBRIC, model_ids, text)
        for text in texts
    }
    results = {
        text: result for text, key in key_by_text.items() if (result := _load_result(store, key))
    }
    pending_texts = [text for text in key_by_text if text not in results]
    if pending_texts:
        extract_text = models.load_extractor(model, topic_model)
        _create_cache_directory(cache_directory)
        with tqdm(
            pending_texts, "Extracting", len(key_by_text), initial=len(results), unit="answer"
        ) as progress_bar:
            for text in progress_bar:
                results[text] = extract_text(text)
                store.save(key_by_text[text], results[text])
    return [results[text] for text in texts]


def delete_cache(cache_directory: Path) -> None:
    """Delete the cached results, and their directory unless it contains other files."""
    for path in cache_directory.iterdir():
        if _CACHE_FILE_NAME.fullmatch(path.name):
            path.unlink()
    with suppress(OSError):
        cache_directory.rmdir()


def _create_cache_directory(path: Path) -> None:
    """Create a directory that only its owner can read, because the evidence quotes students."""
    if path.is_file():  # the single-file cache of knnlib's first release, whose keys never match
        path.unlink()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)


def _identify_model(name: str) -> object:
    """Return a hub model's name and revision, or the name, size and mtime of each local file."""
    source, revision = models.resolve_model(name)
    if revision is not None:
        return source, revision
    files = sorted(path for path in Path(source).glob("*") if path.is_file())
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]


def _load_result(store: ResultStore, key: str) -> ExtractedAxes | None:
    """Return a cached result, or None if it is missing or malformed."""
    fields_by_axis = store.load(key) or {}
    try:
        return {axis: Reading(*fields_by_axis[axis]) for axis in AXES}
    except (KeyError, TypeError):
        return None
