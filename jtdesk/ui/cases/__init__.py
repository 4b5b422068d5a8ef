"""The lists and tables of the Cases and Compare panels."""
