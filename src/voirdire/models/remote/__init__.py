"""Models behind HTTP. `transport` knows nothing of chat; `dialects` know nothing of retries."""
