"""Text, time, ids, limits and errors: small things that know nothing of any feature."""
