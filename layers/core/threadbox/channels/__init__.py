"""Chat apps and mail: what a channel must be able to do, and pairing a person with one."""
