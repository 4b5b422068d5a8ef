"""Diagnosis with Bayesian networks."""
