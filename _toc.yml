format: jb-book
root: chapters/00-welcome
parts:
  - caption: Likelihoods
    chapters:
      - file: chapters/01-bernoulli
      - file: chapters/02-multilabel
      - file: chapters/03-softmax
      - file: chapters/04-one-gradient
  - caption: The simplex
    chapters:
      - file: chapters/05-labels
      - file: chapters/06-log-ratios
      - file: chapters/07-classification-as-regression
  - caption: At work
    chapters:
      - file: chapters/08-noisy-labels
      - file: chapters/09-gaussian-processes
      - file: chapters/10-stable-and-fast
  - caption: Further
    chapters:
      - file: chapters/11-honest-probabilities
      - file: chapters/12-how-sure
      - file: chapters/13-real-compositions
      - file: chapters/14-language-models
  - caption: Reference
    chapters:
      - file: chapters/run-it
      - file: chapters/refresher
      - file: chapters/progress
      - file: chapters/check-your-own-algebra
      - file: chapters/scratchpad
      - file: chapters/your-own-data
      - file: chapters/notation
      - file: chapters/glossary
      - file: chapters/formulas
      - file: chapters/mistakes
      - file: chapters/api
      - file: chapters/bibliography
  - caption: For teachers
    chapters:
      - file: course/teachers
      - file: course/syllabus
      - file: course/lectures
      - file: course/labs
      - file: course/homework
      - file: course/publishing
      - file: course/chapters
      - file: course/derivations
      - file: course/exercises
      - file: course/typing
