"""The review cycle: learning, queues, what is shown, and calls in and out."""
