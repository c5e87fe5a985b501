"""S3, SQS and SSM in this process, and the way that the AWS SDK reaches them."""
