"""One module for each platform. It turns the platform's files into plain records, and back."""
