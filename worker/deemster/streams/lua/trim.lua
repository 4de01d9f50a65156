#!lua flags=allow-oom
-- Remove what every group has acknowledged. MAXLEN would destroy unread and pending entries.
-- KEYS: the stream, and the counter of what the lenient group missed.
-- ARGV: how many milliseconds to keep entries anyway (0: a stream with no group keeps everything);
--       a group that must exist for anything to go; a lenient group; and that group's allowance.
local stream, missed = KEYS[1], KEYS[2]
local keep, required, lenient, allowance = tonumber(ARGV[1]), ARGV[2], ARGV[3], tonumber(ARGV[4])
local length = redis.call('XLEN', stream)
if length == 0 then return 0 end

-- The halves of an id have 64 bits and Lua's numbers 53, so they are compared as padded text.
local function sortable(id)
  return (string.gsub(id, '%d+', function(digits) return string.rep('0', 20 - #digits) .. digits end))
end

local function earlier(a, b)
  return (not a or sortable(b) < sortable(a)) and b or a
end

local function first_needed(info)
  if info.pending > 0 then return redis.call('XPENDING', stream, info.name)[2] end
  local milliseconds, sequence = string.match(info['last-delivered-id'], '(%d+)-(%d+)')
  return milliseconds .. '-' .. (#sequence < 15 and string.format('%d', sequence + 1) or sequence)
end

local floor, lenient_floor, backlog, has_required = nil, '0-0', 0, required == ''
if keep > 0 then
  floor = string.format('%d-0', math.max(0, redis.call('TIME')[1] * 1000 - keep))
end
for _, pairs_list in ipairs(redis.call('XINFO', 'GROUPS', stream)) do
  local info = {}
  for i = 1, #pairs_list, 2 do info[pairs_list[i]] = pairs_list[i + 1] end
  if lenient ~= '' and info.name == lenient then
    lenient_floor = first_needed(info)
  else
    floor = earlier(floor, first_needed(info))
    backlog = math.max(backlog, (info.lag or 0) + info.pending)
    has_required = has_required or info.name == required
  end
end
if not floor or not has_required then return 0 end
if lenient == '' then return redis.call('XTRIM', stream, 'MINID', floor) end

local removed = redis.call('XTRIM', stream, 'MINID', earlier(floor, lenient_floor))
local excess, unseen = length - removed - backlog - allowance, 0
if allowance == 0 then
  unseen = redis.call('XTRIM', stream, 'MINID', floor)
elseif excess > 0 then
  unseen = redis.call('XTRIM', stream, 'MINID', '~', floor, 'LIMIT', excess)
end
if unseen > 0 then redis.call('INCRBY', missed, unseen) end
return removed + unseen
