#!lua flags=allow-oom
-- Read a batch from each request stream, bounded in bytes. XREADGROUP alone can bound only the
-- count, and 64 requests of the largest size are 1 GiB.
-- KEYS: the results stream, the pause note, then the request streams.
-- Returns why reading is paused, or a list of entries per request stream.
local results, paused = KEYS[1], KEYS[2]
local group, consumer = ARGV[1], ARGV[2]
local most_entries, enough_bytes = tonumber(ARGV[3]), tonumber(ARGV[4])
local largest_entry, backlog_limit = tonumber(ARGV[5]), tonumber(ARGV[6])

local function reason_to_pause()
  local length = backlog_limit > 0 and redis.call('XLEN', results) or 0
  if length <= backlog_limit then return nil end
  for _, pairs_list in ipairs(redis.call('XINFO', 'GROUPS', results)) do
    local info = {}
    for i = 1, #pairs_list, 2 do info[pairs_list[i]] = pairs_list[i + 1] end
    -- Redis does not always know the lag; the length is then the safe guess.
    local backlog = math.min(length, (info.lag or length) + info.pending)
    if backlog > backlog_limit then
      return string.format('the group %s has %d results of %s to acknowledge, over the limit of %d',
        cjson.encode(info.name), backlog, results, backlog_limit)
    end
  end
end

local function read_batch(stream)
  local batch, bytes = {}, 0
  while #batch < most_entries and bytes < enough_bytes do
    local reply = redis.call('XREADGROUP', 'GROUP', group, consumer, 'COUNT', 1, 'STREAMS', stream, '>')
    if not reply then break end
    local entry = reply[1][2][1]
    local size = 0
    for _, text in ipairs(entry[2]) do size = size + #text end
    if size > largest_entry then
      -- The worker needs only the size to refuse it, and the short fields to address the refusal.
      local fields, short = entry[2], {'oversized', tostring(size)}
      for i = 1, math.min(#fields, 64), 2 do
        if #fields[i] + #fields[i + 1] < 256 then
          short[#short + 1], short[#short + 2] = fields[i], fields[i + 1]
        end
      end
      entry[2] = short
    end
    batch[#batch + 1], bytes = entry, bytes + size
  end
  return batch
end

local reason = reason_to_pause()
if reason then
  redis.call('SET', paused, reason, 'EX', 3)
  return reason
end
local batches = {}
for i = 3, #KEYS do batches[i - 2] = read_batch(KEYS[i]) end
return batches
