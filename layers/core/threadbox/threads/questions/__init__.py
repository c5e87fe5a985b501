"""Questions and approvals: asking, answering and ending them."""
