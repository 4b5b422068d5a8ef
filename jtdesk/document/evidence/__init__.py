"""Working with findings: cases, the way back and forward, and consultations."""
