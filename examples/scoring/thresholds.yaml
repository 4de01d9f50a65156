# The shipped thresholds, to copy and change. A key that is left out is off or neutral:
# it does not keep the value shown here.
weights:
  frame_fit: 0.35
  schema_cov: 0.25
  metaphor_diversity: 0.15
  attention_discipline: 0.15
  explosion_timing: 0.10
metrics:
  frame_fit_min: 0.70
  schema_cov_min: 0.60
  metaphor_diversity_min: 0.40
  attention_discipline_min: 0.65
penalties:
  missing_trace: 0.40
  frame_violation: 0.25
  over_length: 0.15
  banned_pair: 0.30
  weak_turn: 0.10
critical_violations:
  empty_output: true
  explosion_outside_turn: true
  disallowed_content: true
form:
  max_lines: 8
  max_chars: 680
  trace_required: true
explosion_timing_range: [0.75, 0.95]
explosion_timing_target: 0.85
accept_threshold: 0.70
acceptance_rule: >-
  floors_ok AND NOT any_critical
  AND in_range(explosion_timing, explosion_timing_range)
  AND score - total_penalty >= accept_threshold
overrides: {}
