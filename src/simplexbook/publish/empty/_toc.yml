format: jb-book
root: chapters/01-least-squares
# List further chapters like this:
# chapters:
#   - file: chapters/02-your-chapter
