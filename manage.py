#!/usr/bin/env python
"""The same as the `readtrace` command."""

from studyapp.cli import main

if __name__ == "__main__":
    main()
