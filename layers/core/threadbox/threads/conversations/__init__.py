"""The conversations on a person's machines, in terminals and under workers."""
