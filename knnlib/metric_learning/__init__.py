"""Metric learning: distance metrics learned from triplets or from class labels."""

from knnlib.metric_learning.lmnn import LMNN
from knnlib.metric_learning.nca import NCA
from knnlib.metric_learning.triplet import TripletMetric

__all__ = ["LMNN", "NCA", "TripletMetric"]
