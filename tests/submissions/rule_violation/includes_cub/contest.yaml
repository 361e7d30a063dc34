extends: smoke
operators:
  dot:
    forbid: [cub]
