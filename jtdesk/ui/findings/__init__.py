"""The Evidence panel, and the forms for the five kinds of finding."""
