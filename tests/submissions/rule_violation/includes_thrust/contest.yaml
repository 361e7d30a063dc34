extends: smoke
operators:
  dot:
    forbid: [thrust]
