name: Tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.x"]
    env:
      UV_PYTHON: python
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - name: Move to the newest dependencies
        if: github.event_name == 'schedule'
        run: python -m uv lock --upgrade
      - name: Get the real data, so that every saved output is compared
        run: python -m uv run evalkit fetch || echo "::warning::No real data, so the maternal-health outputs are not compared."
      - run: python -m uv run ruff check .
      - run: python -m uv run mypy
      - run: python -m uv run pytest
