"""The stored shapes that several features share. A feature's own are in its `*_records.py` files.

A default is part of the format, since values equal to it are not stored.
"""
