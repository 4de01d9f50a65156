- id: life_is_a_journey
- id: grief_is_a_load
- id: hope_is_light
- id: time_is_a_wheel
  banned_with: [life_is_a_journey]
- id: the_mind_is_a_room
