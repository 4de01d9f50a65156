#!lua flags=no-writes
-- Whether a stream has an entry after an id. A script, so that the entry is not sent.
local newest = redis.call('XREVRANGE', KEYS[1], '+', ARGV[1], 'COUNT', 1)[1]
return (newest and newest[1] ~= ARGV[1]) and 1 or 0
