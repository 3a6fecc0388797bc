"""Exact nearest-neighbor search by filter and refine. See the chapter on searching at scale.

A fast filter with a proven error bound finds a superset of the neighbors. One float64 refinement
step then decides distances, order and ties, so every filter gives the same result.

``index`` is the entry point, and ``datatypes`` defines its arguments and results. ``planner``
selects one of the ``filters``, and ``refinement`` is the float64 step.
"""
