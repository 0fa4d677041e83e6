"""Inputs: checking arrays, reading files and loading the data sets."""
