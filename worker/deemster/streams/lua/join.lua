#!lua flags=allow-oom
-- Create a group at id 0 on each stream that lacks it, so that what was published earlier is read.
-- A script, because at maxmemory a plain XGROUP CREATE fails and the backlog could never drain.
-- KEYS: the streams. ARGV: the group. Returns how many groups were created.
local created = 0
for _, stream in ipairs(KEYS) do
  local reply = redis.pcall('XGROUP', 'CREATE', stream, ARGV[1], '0', 'MKSTREAM')
  if not reply.err then
    created = created + 1
  elseif not string.find(reply.err, 'BUSYGROUP') then
    return redis.error_reply(reply.err .. ' (' .. stream .. ')')
  end
end
return created
