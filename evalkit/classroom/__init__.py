"""Classroom: exercise checks, and the command that hands the course out."""
