"""Numbers: every formula in the package. Nothing here draws."""
