"""A homework's source, its versions, and the page and the file that a student gets from it."""
