"""The contract of a panel, the table of all panels, and the docks that hold them."""
