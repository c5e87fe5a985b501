"""DynamoDB and its stream, in this process and on this disk."""
