"""Read survey exports and rosters."""
