#!lua flags=allow-oom
-- Take over one entry that has been pending too long, and put this consumer down as its suspect.
-- A consumer that survives the entry clears the set, so its size counts deaths on this entry alone.
-- Redis's own delivery count would also count restarts, outages and a neighbour's guilt.
-- KEYS: the stream. Returns {id, fields, suspects}, {id} for a deleted entry, or nil.
local stream = KEYS[1]
local group, consumer, idle, suspects_stem, most_suspects = unpack(ARGV)

local pending = redis.call('XPENDING', stream, group, 'IDLE', idle, '-', '+', 1)[1]
if not pending then return nil end
local id = pending[1]
local entry = redis.call('XCLAIM', stream, group, consumer, idle, id)[1]
if not entry then
  redis.call('XACK', stream, group, id)
  return {id}
end

local suspects = suspects_stem .. id
redis.call('SADD', suspects, consumer)
redis.call('EXPIRE', suspects, 24 * 3600)
local count = redis.call('SCARD', suspects)
-- Past the limit, even fetching the entry may be what kills.
return {id, count > tonumber(most_suspects) and {'wait', ''} or entry[2], count}
