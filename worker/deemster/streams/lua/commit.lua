#!lua flags=allow-oom
-- Publish the answers to a batch, and acknowledge its entries, in one step.
-- Lua does not roll back, so the order for each entry matters: publish, mark, acknowledge.
-- A mark set before a failing XADD would drop the result for good.
-- KEYS: the request stream, where results go, where rejections go, the index of marks.
-- Returns one letter per entry: Published, Duplicate, or Stale (no longer pending).
local requests, results, rejected, index = unpack(KEYS)
local group, window, answer_seconds = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local FIRST, STRIDE = 4, 6

-- Marks are members of sets, a quarter of the window to each, named by the millisecond at which
-- they lapse. The index lists the live ones, so workers with different windows see the same marks.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local span = math.ceil(window / 4)
local lapse = string.format('%d', (math.floor(now / span) + 1) * span + window)
for _, lapsed in ipairs(redis.call('ZRANGEBYSCORE', index, '-inf', now)) do
  redis.call('UNLINK', index .. '.' .. lapsed) -- unlike expiry, this frees a large set off-thread
  redis.call('ZREM', index, lapsed)
end

local marks, marked = {}, {}
for i = FIRST, #ARGV, STRIDE do marks[#marks + 1] = ARGV[i + 3] end
for _, live in ipairs(redis.call('ZRANGE', index, 0, -1)) do
  for i, found in ipairs(redis.call('SMISMEMBER', index .. '.' .. live, unpack(marks))) do
    if found == 1 then marked[marks[i]] = true end
  end
end

local bucket_listed = false
local function set_mark(mark)
  redis.call('SADD', index .. '.' .. lapse, mark)
  marked[mark] = true
  if bucket_listed then return end
  bucket_listed = true
  local expiry = string.format('%d', lapse + 60000)
  redis.call('PEXPIREAT', index .. '.' .. lapse, expiry)
  redis.call('ZADD', index, lapse, lapse)
  redis.call('PEXPIREAT', index, expiry, 'NX')
  redis.call('PEXPIREAT', index, expiry, 'GT')
end

-- Copied on the server, since a worker never fetches an oversized entry.
local function original_bytes(id)
  local entry = redis.call('XRANGE', requests, id, id)[1]
  local fields = {}
  for i = 1, entry and #entry[2] or 0, 2 do fields[entry[2][i]] = entry[2][i + 1] end
  return fields.__data__ or fields.data or cjson.encode(fields)
end

local function publish(stream, body, name, value, traceparent)
  if traceparent == '' then
    redis.call('XADD', stream, '*', '__data__', body, name, value)
  else
    redis.call('XADD', stream, '*', '__data__', body, name, value, 'traceparent', traceparent)
  end
end

local outcomes = {}
for i = FIRST, #ARGV, STRIDE do
  local id, body, hash, mark, answer_key, traceparent = unpack(ARGV, i, i + STRIDE - 1)
  local outcome = 'S'
  -- A worker that was frozen, or that lost the reply to this script, finds nothing left to do.
  if redis.call('XPENDING', requests, group, id, id, 1)[1] then
    outcome = 'P'
    if hash == '' then
      if body ~= '' then publish(rejected, body, 'payload', original_bytes(id), traceparent) end
    elseif marked[mark] then
      outcome = 'D'
    else
      publish(results, body, 'evaluation_hash', hash, traceparent)
      set_mark(mark)
    end
    redis.call('XACK', requests, group, id)
    if answer_key ~= '' then
      redis.call('DEL', answer_key)
      redis.call('RPUSH', answer_key, body)
      redis.call('EXPIRE', answer_key, answer_seconds)
    end
  end
  outcomes[#outcomes + 1] = outcome
end
return table.concat(outcomes)
