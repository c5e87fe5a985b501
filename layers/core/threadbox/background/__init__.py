"""What the stream, the queue and the schedules run. Each step reads its sources afresh, so it can run twice or late."""
