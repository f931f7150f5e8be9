"""Every option, declared once: a field here is a flag, a config key and a Python keyword.

These modules import only pydantic, so that `harary --help` stays quick.
"""
