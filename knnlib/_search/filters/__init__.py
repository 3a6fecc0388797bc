"""Candidate filters, one in each module. ``base`` defines their interface."""
