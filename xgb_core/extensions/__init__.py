"""What a second reading adds to the algorithm: missing values, bins, sampling and the linear booster."""
