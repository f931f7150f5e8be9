"""The Python calls, which `harary` exports. Their keywords are the command line's flags, with underscores."""
