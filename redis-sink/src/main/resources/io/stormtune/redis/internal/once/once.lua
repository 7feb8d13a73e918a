-- Applies commands and records their ids, or does neither. It follows judge.lua.
--
-- KEYS: the clock; a scratch key; the new and the old hash of each group of ids;
--       the key of each command but PUBLISH
-- ARGV: the retention in ms; the clock's TTL; 1 to hold the clock; 1 to check the ACL;
--       0 if no key is revisited, else 1 for the commands of several tuples and 2 for those of one;
--       for each group of ids: n, its TTL, n fields, n masks; then 0;
--       for each stretch of commands: the name, how many, how many arguments each, the arguments
--
-- Answers, in which fields and commands are counted from 0:
--   known, then pairs of a field and its bits that are on record: nothing was applied
--   refused, then pairs of a command and the error that it would meet: nothing was applied
--   applied, then such pairs for errors that no check foresaw
local band, bor, find = bit.band, bit.bor, string.find
local retention, revisits, scratch = tonumber(ARGV[1]), ARGV[5] ~= '0', KEYS[2]
local HOUR = 3600000

local function denied(name, ...)
  if not redis.acl_check_cmd(name, ...) then
    return redis.error_reply('NOPERM oncePerId needs ' .. name .. ', which the ACL denies')
  end
end

-- A right that goes missing later stops the script before its first write too, but Redis's own
-- error does not name the command.
if ARGV[4] == '1' then
  local s = scratch
  local denial = denied('TIME') or denied('TYPE', s) or denied('EXISTS', s) or denied('GET', s)
    or denied('MGET', s) or denied('SET', s, 0) or denied('HGET', s, 0) or denied('HMGET', s, 0)
    or denied('HSET', s, 0, 0) or denied('PEXPIRE', s, 0) or denied('COPY', s, s)
    or denied('RENAME', s, s) or denied('UNLINK', s) or denied('ZADD', s, 0, 0)
    or denied('ZSCORE', s, 0) or denied('ZREMRANGEBYRANK', s, 0, 0)
  if denial then
    return denial
  end
end

-- The clock counts the time in which the sink writes, so a pause ages nothing.
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local clock = call('HMGET', KEYS[1], 'running', 'seen', 'renewed')
local running = tonumber(clock[1]) or 0
if clock[2] and ARGV[3] == '0' then
  running = running + math.max(0, math.min(now - clock[2], 1000, math.floor(retention / 10)))
end
-- Redis is slow to print a Lua number.
local nowText, runningText = string.format('%d', now), string.format('%d', running)
if not clock[3] or now - clock[3] > HOUR then
  call('HSET', KEYS[1], 'running', runningText, 'seen', nowText, 'renewed', nowText)
  call('PEXPIRE', KEYS[1], ARGV[2] + HOUR)
else
  call('HSET', KEYS[1], 'running', runningText, 'seen', nowText)
end

-- Step 1: look the ids up, and rotate the shards that are due. Each mask in ARGV gains the bits
-- that its field already has.
local known = {'known'}
local key, at, fieldCount = 3, 6, 0
while ARGV[at] ~= '0' do
  local n, ttl, new, old = tonumber(ARGV[at]), ARGV[at + 1], KEYS[key], KEYS[key + 1]
  local first = at + 2
  local inNew, inOld = call('HMGET', new, 'born', 'renewed', unpack(ARGV, first, first + n - 1))
  if inNew[1] and running - inNew[1] >= retention then
    call('UNLINK', old)
    call('RENAME', new, old)
    inNew, inOld = {}, inNew
  else
    inOld = call('HMGET', old, 'born', 'renewed', unpack(ARGV, first, first + n - 1))
  end
  if not inNew[1] or now - inNew[2] > HOUR then
    -- Redis searches a small hash from end to end. A long value makes a busy one a table at once.
    local padding = n > 4 and string.rep('0', 64) or ''
    call('HSET', new, 'born', inNew[1] or runningText, 'renewed', padding .. nowText)
    call('PEXPIRE', new, ttl)
    if inOld[1] then
      call('PEXPIRE', old, ttl - 30000)
    end
  end
  for i = 0, n - 1 do
    local newBits, oldBits = inNew[i + 3], inOld[i + 3]
    if newBits or oldBits then
      local mask = ARGV[first + n + i]
      local seen = band(mask, bor(newBits or 0, oldBits or 0))
      if seen ~= 0 then
        known[#known + 1] = fieldCount + i
        known[#known + 1] = seen
        -- An id that is still being replayed must not be forgotten.
        if band(seen, newBits or 0) ~= seen then
          call('HSET', new, ARGV[first + i], bor(seen, newBits or 0))
        end
      end
      ARGV[first + n + i] = string.format('%d', bor(mask, newBits or 0))
    end
  end
  key, at, fieldCount = key + 2, first + 2 * n, fieldCount + n
end
if #known > 1 then
  return known
end
local firstKey, firstStretch = key, at + 1

-- Step 2: foresee every error, since a script that fails halfway keeps what it has written.
local refused, judge, index = {'refused'}, nil, 0

local function show(name, i, width)
  judge = judge or newJudge(scratch, ARGV[5] == '2', function(position, problem)
    refused[#refused + 1] = position
    refused[#refused + 1] = problem
  end)
  local from = at + i * width
  judge.show(name, KEYS[key + i], from, from + width - 1, index + i)
end

-- Reads, in one call, the counters of a stretch from its i-th command on. Returns their values,
-- and whether a missing one may be a key of another type.
local function readCounters(i, count, width)
  local last = math.min(count, i + 1000) - 1
  if width == 1 then
    local values, found = call('MGET', unpack(KEYS, key + i, key + last)), 0
    for j = 1, #values do
      found = values[j] and found + 1 or found
    end
    return values, found < #values and call('EXISTS', unpack(KEYS, key + i, key + last)) > found
  end
  local target, fields = KEYS[key + i], {}
  while i <= last and KEYS[key + i] == target do
    fields[#fields + 1], i = ARGV[at + 2 * i], i + 1
  end
  local values = try('HMGET', target, unpack(fields))
  return values.err and {false} or values, values.err
end

-- Troubles the judge only with increments that are not plainly safe.
local function checkCounters(name, count, width, whole)
  local i = 0
  while i < count do
    local values, suspect = readCounters(i, count, width)
    for j = 1, #values do
      local value, increment, safe = values[j], ARGV[at + (i + 1) * width - 1], nil
      if whole then
        safe = #increment < 18
          and (not value or (#value < 18 and find(value, '^%-?[1-9]%d*$')) or value == '0')
      else
        safe = math.abs(increment) < 1e300
          and (not value or (#value < 100 and find(value, '^%-?%d+%.?%d*$')))
      end
      if not safe or (suspect and not value) then
        show(name, i, width)
      end
      i = i + 1
    end
  end
end

key, at = firstKey, firstStretch
while ARGV[at] do
  local name, count, width = ARGV[at], tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
  at = at + 3
  if name == 'PUBLISH' then
    for i = 0, count - 1 do
      local denial = denied(name, ARGV[at + i * width], '')
      if denial then
        return denial
      end
    end
  else
    -- Redis has checked the keys against the ACL before it started the script.
    local denial = denied(name, KEYS[key], unpack(ARGV, at, at + width - 1))
    if denial then
      return denial
    end
    local whole = name == 'INCRBY' or name == 'HINCRBY'
    if not revisits and (whole or name == 'INCRBYFLOAT' or name == 'HINCRBYFLOAT') then
      checkCounters(name, count, width, whole)
    elseif name ~= 'PEXPIRE' and (revisits or (name ~= 'SET' and name ~= 'DEL')) then
      for i = 0, count - 1 do
        show(name, i, width)
      end
    end
    key = key + count
  end
  at, index = at + count * width, index + count
end
if judge then
  judge.finish()
end
if #refused > 1 then
  return refused
end

-- Step 3: apply the commands, and record the ids.
local applied = {'applied'}
key, at, index = firstKey, firstStretch, 0
while ARGV[at] do
  local name, count, width = ARGV[at], tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
  at = at + 3
  for i = 0, count - 1 do
    local reply
    if name == 'PUBLISH' then
      reply = try(name, ARGV[at], ARGV[at + 1])
    elseif width == 1 then
      reply, key = try(name, KEYS[key], ARGV[at]), key + 1
    else
      reply, key = try(name, KEYS[key], unpack(ARGV, at, at + width - 1)), key + 1
    end
    if type(reply) == 'table' and reply.err then
      applied[#applied + 1] = index + i
      applied[#applied + 1] = reply.err
    end
    at = at + width
  end
  index = index + count
end
-- After an unforeseen error no id is recorded, or the failed tuple's replay would be skipped.
local update = {}
key, at = 3, 6
while #applied == 1 and ARGV[at] ~= '0' do
  local n = tonumber(ARGV[at])
  for i = 1, n do
    update[2 * i - 1], update[2 * i] = ARGV[at + 1 + i], ARGV[at + 1 + n + i]
  end
  call('HSET', KEYS[key], unpack(update, 1, 2 * n))
  key, at = key + 2, at + 2 + 2 * n
end
return applied
