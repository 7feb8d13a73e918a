#!lua flags=allow-oom
-- Notes ids that the sink is failing, and answers 1 while any has kept failing for long.
--
-- KEYS: the failing ids, scored by the time of their first failure; the time until which to hold
-- ARGV: the retention in ms; the ids
local MOST_FAILING = 100000
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

if #ARGV > 1 then
  local since = now
  for i = 2, #ARGV do
    if redis.call('ZADD', KEYS[1], 'NX', now, ARGV[i]) == 0 then
      since = math.min(since, redis.call('ZSCORE', KEYS[1], ARGV[i]))
    end
  end
  redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -MOST_FAILING - 1)
  -- A spout that gives up after a few quick replays holds nothing.
  if now - since >= ARGV[1] / 8 then
    redis.call('SET', KEYS[2], now + ARGV[1])
  end
end
return (tonumber(redis.call('GET', KEYS[2])) or 0) > now and 1 or 0
