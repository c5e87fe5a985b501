"""A person's inbox: which rows it has and in which section, with looks, snoozes and the feed of changes."""
