"""The child process that trains, measures and samples. Only it imports trl and peft."""
