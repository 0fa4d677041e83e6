"""Makes the glossary part of the wheel, in `evalkit.docs`."""
