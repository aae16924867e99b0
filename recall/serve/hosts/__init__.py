"""Registering `recall` in the settings of the programs that agents run in."""
