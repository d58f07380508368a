"""The staff's web pages: a request in, one call to the Classroom out."""
