"""Short ordered rule lists, for data that no hypothesis fits exactly."""
