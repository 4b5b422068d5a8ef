"""Reading what people type: numbers, findings, states and searches."""
