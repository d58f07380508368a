"""Reading a student's notebook, and finding the answers in it."""
