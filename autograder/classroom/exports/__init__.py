"""The files in a class's folder. Each is made from one revision, and is current or absent."""
