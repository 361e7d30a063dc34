extends: smoke
operators:
  dot:
    forbid: [openblas]
