#!lua flags=allow-oom
-- Record the partition count unless one is recorded, and return the one that stands.
-- A script, so that a worker can start at maxmemory.
redis.call('SET', KEYS[1], ARGV[1], 'NX')
return redis.call('GET', KEYS[1])
