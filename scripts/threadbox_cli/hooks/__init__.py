"""What `threadbox connect --install` has an agent client run.

A hook runs on every tool call, so a module that needs more than the standard library is imported only once there
is something to send.
"""
