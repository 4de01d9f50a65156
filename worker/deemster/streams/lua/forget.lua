#!lua flags=allow-oom
-- Remove consumers that are gone and hold nothing. A script, because DELCONSUMER discards the
-- pending entries of a consumer that read something between a look and the removal.
-- KEYS: the stream, and the set of running consumers. ARGV: the group, and the idle milliseconds.
local stream, presence, group, idle = KEYS[1], KEYS[2], ARGV[1], tonumber(ARGV[2])
local removed = 0
for _, pairs_list in ipairs(redis.call('XINFO', 'CONSUMERS', stream, group)) do
  local info = {}
  for i = 1, #pairs_list, 2 do info[pairs_list[i]] = pairs_list[i + 1] end
  if info.pending == 0 and info.idle >= idle and not redis.call('ZSCORE', presence, info.name) then
    redis.call('XGROUP', 'DELCONSUMER', stream, group, info.name)
    removed = removed + 1
  end
end
return removed
