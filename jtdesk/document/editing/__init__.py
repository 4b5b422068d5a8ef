"""The user's edits, each as one labelled step that Undo takes back."""
