"""What every operation is built from: its declaration, arguments, results and request id, and the HTTP door."""
