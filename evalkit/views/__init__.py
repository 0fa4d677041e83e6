"""Views: plots, the explorer and the report. Nothing here computes a metric."""
