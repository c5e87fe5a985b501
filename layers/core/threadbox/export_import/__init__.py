"""Export and import: moving all the data from one Threadbox to another."""
