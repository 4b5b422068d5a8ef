"""The methods that estimate, for networks too wide for an exact answer."""
