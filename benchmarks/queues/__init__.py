"""One module for each queue. `seconds(address, count)` times that many items, and checks that all of them finished.

An address is a PostgreSQL URL, or the path of a SQLite file that does not exist yet.
"""
