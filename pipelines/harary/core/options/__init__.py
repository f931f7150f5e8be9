"""The options that analyses share. Each is declared once, and is a flag, a config key and a keyword.

These modules import only pydantic, so that a command's `--help` stays quick.
"""
