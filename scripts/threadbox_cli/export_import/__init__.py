"""Copying everything out of one Threadbox and into another."""
