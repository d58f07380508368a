"""Canvas: its download, its export, its Re-Upload zip and its API."""
