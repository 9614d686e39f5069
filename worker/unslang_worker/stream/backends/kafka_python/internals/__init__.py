"""kafka-python's clients, extended to move whole batches, to keep deadlines and to avoid its traps.

Every use of that library's private parts is in this package, and is listed in `compatibility.py` beside it.
"""
