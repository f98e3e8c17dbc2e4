"""A trace told for a learner: its records, its steps and sentences, its program, and what went wrong."""
