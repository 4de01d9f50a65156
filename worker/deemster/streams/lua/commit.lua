#!lua flags=allow-oom
-- Publish the answers to a batch, and acknowledge its entries, in one step.
-- Lua does not roll back, so the order for each entry matters: publish, mark, acknowledge.
-- A mark set before a failing XADD would drop the result for good.
-- KEYS: the six below, then the lists of waiting producers and the sets of marks.
-- Returns one letter per entry: Published, Duplicate, or Stale (no longer pending). If KEYS lacks
-- a set of marks, it does nothing, and returns the names of the sets to pass instead.
local requests, results, rejected, index, answered, sizes = unpack(KEYS)
local group, window, answer_seconds = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local sets_ahead = tonumber(ARGV[4])
local FIRST, STRIDE = 5, 3
local SIZES_STEP = 64 * 1024

-- Marks are members of sets, a quarter of the window to each, named by the millisecond at which
-- they expire. The index lists them, so workers with different windows see the same marks.
local now, span = now_milliseconds(), math.ceil(window / 4)
local expiry = digits((math.floor(now / span) + 1) * span + window)
local listed = call('ZRANGE', index, 0, -1)
local function set_of(time) return index .. '.' .. time end

local declared = {}
for _, key in ipairs(KEYS) do declared[key] = true end
local needed, complete = {set_of(expiry)}, declared[set_of(expiry)]
for _, time in ipairs(listed) do
  needed[#needed + 1], complete = set_of(time), complete and declared[set_of(time)]
end
if not complete then
  for n = 1, sets_ahead do needed[#needed + 1] = set_of(digits(expiry + n * span)) end
  return needed
end

local marks, marked = {}, {}
for i = FIRST, #ARGV, STRIDE do marks[#marks + 1] = ARGV[i + 2] end
for _, time in ipairs(listed) do
  if tonumber(time) <= now then
    call('UNLINK', set_of(time)) -- unlike expiry, this frees a large set on another thread
    call('ZREM', index, time)
  else
    for i, found in ipairs(call('SMISMEMBER', set_of(time), unpack(marks))) do
      if found == 1 then marked[marks[i]] = true end
    end
  end
end

local set_is_listed = false
local function set_mark(mark)
  call('SADD', set_of(expiry), mark)
  marked[mark] = true
  if set_is_listed then return end
  set_is_listed = true
  local at = digits(expiry + 60000)
  call('PEXPIREAT', set_of(expiry), at)
  call('ZADD', index, expiry, expiry)
  call('PEXPIREAT', index, at, 'NX')
  call('PEXPIREAT', index, at, 'GT')
end

-- Copied on the server, since a worker never fetches an oversized entry.
local function original_bytes(id)
  local entry = call('XRANGE', requests, id, id)[1]
  local fields = {}
  for i = 1, entry and #entry[2] or 0, 2 do fields[entry[2][i]] = entry[2][i + 1] end
  return fields.__data__ or fields.data or cjson.encode(fields)
end

local function publish(stream, body, name, value, traceparent)
  if traceparent == '' then return call('XADD', stream, '*', '__data__', body, name, value) end
  return call('XADD', stream, '*', '__data__', body, name, value, 'traceparent', traceparent)
end

-- Add to the running total of `bytes_until`. A small last step is merged into the new one.
local function note_size(bytes, last_id)
  local at = milliseconds_of(last_id)
  local last = call('ZRANGE', sizes, 0, 1, 'REV', 'WITHSCORES')
  if not last[1] then
    call('ZADD', sizes, 0, 0)
  elseif last[3] and (last[1] - last[3] < SIZES_STEP or tonumber(last[2]) == at) then
    call('ZREM', sizes, last[1])
  end
  call('ZADD', sizes, digits(at), digits((last[1] or 0) + bytes))
end

-- `answered` lists ranges of acknowledged entries as 'LAST FIRST', so that join.lua can restore a
-- group that was destroyed. Those before the oldest pending entry become one range from 0-0.
local function note_answered(ranges)
  for _, range in ipairs(ranges) do
    call('ZADD', answered, 0, sortable(range.last) .. ' ' .. range.first)
  end
  local oldest = call('XPENDING', requests, group, '-', '+', 1)[1]
  local bound = oldest and sortable(oldest[1]) or sortable(ranges[#ranges].last) .. '~'
  local done = call('ZRANGE', answered, '-', '(' .. bound, 'BYLEX')
  for _, range in ipairs(done) do call('ZREM', answered, range) end
  if done[1] then call('ZADD', answered, 0, string.match(done[#done], '%S+') .. ' 0-0') end
end

local outcomes, ranges, bytes, last_id = {}, {}, 0, nil
for i = FIRST, #ARGV, STRIDE do
  local id, hash, answer_at, traceparent = string.match(ARGV[i], '^(%S+) (%S*) (%d+) (.*)')
  local body, mark = ARGV[i + 1], ARGV[i + 2]
  local outcome = 'S'
  -- A worker that was frozen, or that lost the reply to this script, finds nothing left to do.
  if call('XPENDING', requests, group, id, id, 1)[1] then
    outcome = 'P'
    if hash == '' then
      if body ~= '' then publish(rejected, body, 'payload', original_bytes(id), traceparent) end
    elseif marked[mark] then
      outcome = 'D'
    else
      last_id, bytes = publish(results, body, 'evaluation_hash', hash, traceparent), bytes + #body
      set_mark(mark)
    end
    call('XACK', requests, group, id)
    -- The entries of a batch are neighbours in the stream.
    if (outcomes[#outcomes] or 'S') == 'S' then ranges[#ranges + 1] = {first = id} end
    ranges[#ranges].last = id
    local answer = KEYS[tonumber(answer_at)]
    if answer then
      call('DEL', answer)
      call('RPUSH', answer, body)
      call('EXPIRE', answer, answer_seconds)
    end
  end
  outcomes[#outcomes + 1] = outcome
end
if ranges[1] then note_answered(ranges) end
if last_id then note_size(bytes, last_id) end
return table.concat(outcomes)
