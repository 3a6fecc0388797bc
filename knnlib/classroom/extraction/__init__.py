"""Score free-text answers on the eight axes, using pretrained models that run locally."""

from knnlib.classroom.extraction.extractor import Extractor, Reading
from knnlib.classroom.extraction.models import MODEL, REVISIONS, TOPIC_MODEL, load_extractor

__all__ = ["MODEL", "REVISIONS", "TOPIC_MODEL", "Extractor", "Reading", "load_extractor"]
