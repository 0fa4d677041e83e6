"""Makes this folder part of the wheel, as `evalkit.data`."""
