"""Shared tables: a stored log, and who may see and send what.

`table`, `rights`, `secrecy`, `views`, `moves` and `seating` decide, and do no I/O. `store` is the SQLite file, and
`keeper` its thread. `rooms` has the tables in use and their watchers, and `pacing` shares out the time among them.
`hall` takes each call through all of these.
"""
