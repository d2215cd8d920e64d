"""One asynchronous interface to language models, in process or over HTTP."""
