"""The list of all threads, as the Threads and Memory tabs show it."""
