"""Makes the lessons part of the wheel, as `evalkit.notebooks`."""
