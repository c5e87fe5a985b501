"""Setting agent clients up to use Threadbox, checking that, and undoing it."""
