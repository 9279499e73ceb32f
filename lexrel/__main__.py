"""Lets `python -m lexrel` run the `lexrel` command."""

from lexrel.cli import main

if __name__ == "__main__":
    main()
