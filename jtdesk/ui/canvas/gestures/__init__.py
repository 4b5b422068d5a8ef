"""What the mouse does on the canvas: one file for each gesture."""
