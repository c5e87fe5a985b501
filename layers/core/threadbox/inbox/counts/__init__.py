"""The counts of the inbox and the catalog, and the entries that they count."""
