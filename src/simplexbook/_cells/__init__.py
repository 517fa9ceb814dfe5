"""Running a chapter's cells in the browser, on the values that the build recorded."""
