extends: smoke
operators:
  dot:
    forbid: [cublas]
