"""One module per lesson, each with a dict `EXERCISES`. The questions and solutions are in the notebooks."""
