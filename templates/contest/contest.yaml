# The rules. `opjudge list OPERATOR` shows the cases that follow from them.
format: 1
name: NAME
extends: quick      # `contest` has the full sizes
# backends: [cuda]  # by default, all that the judging machine has
keep: latest        # or best
guests: [example]   # shown, but not ranked
# teams: {alpha: [alice, ann]}   # who may change which folder in a pull request
# For `opjudge serve`:
# opens: 2027-03-01T09:00+01:00
# deadline: 2027-03-15T23:59+01:00
# quota: {per_day: 20, queued: 2}
operators:
  reduce_sum:
  topk_pair: {weight: 2}
