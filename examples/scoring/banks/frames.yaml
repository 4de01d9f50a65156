- id: crossing
  required_schemas: [path]
  disallowed_schemas: [barrier]
  viewpoint_defaults: {person: 1st, tense: present, distance: close}
  beat_affinity: {hook: 0.7, setup: 0.6, development: 0.8, turn: 0.9, settle: 0.7}
- id: vigil
  required_schemas: [light]
  allowed_schemas: [light, container, barrier, cycle]
  allowed_metaphors: [hope_is_light, time_is_a_wheel, the_mind_is_a_room]
  gates_allowed: [door, window]
  beat_affinity: {hook: 0.6, setup: 0.8, turn: 0.8, reveal: 0.9, settle: 0.6}
